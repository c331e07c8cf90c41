//! Products of vectors and matrices, decompositions and attention.

use burn::linalg;
use burn::nn::{CosineSimilarityConfig, PairwiseDistanceConfig};
use burn::tensor::Tensor;
use burn::tensor::module::{attention, linear};
use burn::tensor::ops::AttentionModuleOptions;

use crate::inputs::{
    ALL, BATCH, CURVE, FLOAT, HEADS, IMAGE, PLAIN, SEQUENCE, SQUARE, WHOLE,
};
use crate::keyed::absent;
use crate::parts::seen;
use crate::row::{device, op, op2, wave, workaround, workaround2};

pub fn rows() {
    op!("matmul", ALL, |x, y| x.matmul(y.t()));
    op!("matmul.inner", ALL, |x, y| x.t().matmul(y));
    op("matmul.broadcast", BATCH, |x| x.matmul(wave([4, 3]).unsqueeze()));
    op("matmul.expanded", WHOLE, |x| {
        x.narrow(0, 0, 1).expand([2, 1, 4]).matmul(wave([2, 4, 3]))
    });
    op2("bmm", SEQUENCE, |x, y| x.matmul(y.t()));
    workaround2("baddbmm", BATCH, |x, y| x.matmul(y.t()) + wave([1, 1, 1]));
    op2("addmm", WHOLE, |x, y| linear(x, y.t(), Some(wave([2]))));
    op("linear", BATCH, |x| linear(x, wave([3, 4]).t(), Some(wave([3]))));
    op("linear.swapped", SEQUENCE, |x| {
        linear(x.swap_dims(0, 1), wave([3, 4]).t(), None)
    });
    op!("dot", ALL, |x, y| x.flatten::<1>(0, 1).dot(y.flatten(0, 1)));
    op("mv", FLOAT, |x| linalg::matvec(x, wave([4])));
    op("outer", FLOAT, |x| linalg::outer::<1, 2, _>(x.select_dim(1, 0), wave([3])));
    workaround("kron", WHOLE, |x| {
        (x.unsqueeze_dim::<3>(2) * wave([1, 1, 2])).flatten::<2>(1, 2)
    });
    op2("einsum", SEQUENCE, |x, y| {
        Tensor::<3>::einsum("bik,bjk->bij", [x.into(), y.into()])
    });
    op("trace", WHOLE, |x| linalg::trace::<2, 1>(x.narrow(0, 0, 2).narrow(1, 0, 2)));
    op("diagonal", WHOLE, |x| {
        linalg::diag::<2, 1, _>(x.narrow(0, 0, 2).narrow(1, 0, 2))
    });
    op("linalg.norm", CURVE, |x| linalg::l2_norm(x.flatten::<1>(0, 1), 0));
    op("linalg.vector_norm.inf", PLAIN, |x| linalg::max_abs_norm(x, 1));
    op("linalg.vector_norm.l1", WHOLE, |x| linalg::l1_norm(x, 1));
    op("linalg.vector_norm", CURVE, |x| linalg::l2_norm(x, 1));
    op2("linalg.cross", FLOAT, |x, y| x.narrow(1, 0, 3).cross(y.narrow(1, 0, 3), 1));
    op("cov", FLOAT, |x| x.cov(0, 1));
    op2("cosine_similarity", CURVE, |x, y| {
        CosineSimilarityConfig::new().init().forward(x, y)
    });
    op2("pairwise_distance", CURVE, |x, y| {
        PairwiseDistanceConfig::new().init().forward(x, y)
    });
    workaround2("cdist", PLAIN, |x, y| {
        linalg::l2_norm(x.unsqueeze_dim::<3>(1) - y.unsqueeze_dim(0), 2)
            .squeeze_dim::<2>(2)
    });
    absent("linalg.inv");
    absent("linalg.solve");
    absent("linalg.cholesky");
    workaround("linalg.matrix_power", SQUARE, |x| x.clone().matmul(x));
    absent("linalg.pinv");
    absent("linalg.eigvalsh");
    op("linalg.svdvals", SQUARE, |x| linalg::svd::<2, 1>(x, 30).1);
    op("linalg.qr", SQUARE, |x| linalg::qr(x, true).1);
    op("linalg.lu", SQUARE, |x| {
        let eye = Tensor::eye(x.dims()[0], &device());
        linalg::lu::<2, 1>(x.clone().sin().matmul(x.sin().t()) + eye).2
    });
    op("linalg.det", SQUARE, |x| linalg::det::<3, 2, 1>(x.unsqueeze()));
    op2("scaled_dot_product_attention", IMAGE, |x, y| {
        attention(x, y.clone(), y, None, None, Default::default())
    });
    op("scaled_dot_product_attention.scale", HEADS, |x| {
        let options = AttentionModuleOptions { scale: Some(0.1), ..Default::default() };
        attention(x.clone(), x.clone(), x, None, None, options)
    });
    op("scaled_dot_product_attention.causal", HEADS, |x| {
        let options = AttentionModuleOptions { is_causal: true, ..Default::default() };
        attention(x.clone(), x.clone(), x, None, None, options)
    });
    op("scaled_dot_product_attention.mask", HEADS, |x| {
        let mask = seen(x.dims());
        attention(x.clone(), x.clone(), x, Some(mask), None, Default::default())
    });
}
