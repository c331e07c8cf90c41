//! Products of vectors and matrices.
//!
//! burn's `linalg` feature, which this workspace leaves off, has `matvec`, `outer`,
//! `trace` and `diag`, each one call of `einsum` here, and the vector norms.

use burn::nn::{CosineSimilarityConfig, PairwiseDistanceConfig};
use burn::tensor::Tensor;
use burn::tensor::module::{attention, linear};

use crate::inputs::{ALL, BATCH, CURVE, FLOAT, IMAGE, SEQUENCE, WHOLE};
use crate::keyed::absent;
use crate::row::{op, op2, wave, workaround};

pub fn rows() {
    op!("matmul", ALL, |x, y| x.matmul(y.t()));
    op!("matmul.inner", ALL, |x, y| x.t().matmul(y));
    op("matmul.broadcast", BATCH, |x| x.matmul(wave([4, 3]).unsqueeze()));
    op("matmul.expanded", WHOLE, |x| {
        x.narrow(0, 0, 1).expand([2, 1, 4]).matmul(wave([2, 4, 3]))
    });
    op2("bmm", SEQUENCE, |x, y| x.matmul(y.t()));
    op2("addmm", WHOLE, |x, y| linear(x, y.t(), Some(wave([2]))));
    op("linear", BATCH, |x| linear(x, wave([3, 4]).t(), Some(wave([3]))));
    op("linear.swapped", SEQUENCE, |x| {
        linear(x.swap_dims(0, 1), wave([3, 4]).t(), None)
    });
    op!("dot", ALL, |x, y| x.flatten::<1>(0, 1).dot(y.flatten(0, 1)));
    op("mv", FLOAT, |x| Tensor::<1>::einsum("ij,j->i", [x.into(), wave([4]).into()]));
    op("outer", FLOAT, |x| {
        Tensor::<2>::einsum(
            "i,j->ij",
            [x.select_dim::<1>(1, 0).into(), wave([3]).into()],
        )
    });
    op2("einsum", SEQUENCE, |x, y| {
        Tensor::<3>::einsum("bik,bjk->bij", [x.into(), y.into()])
    });
    op("trace", WHOLE, |x| {
        Tensor::<1>::einsum("ii->", [x.narrow(0, 0, 2).narrow(1, 0, 2).into()])
    });
    op("diagonal", WHOLE, |x| {
        Tensor::<1>::einsum("ii->i", [x.narrow(0, 0, 2).narrow(1, 0, 2).into()])
    });
    workaround("linalg.norm", CURVE, |x| x.square().sum().sqrt());
    op2("linalg.cross", FLOAT, |x, y| x.narrow(1, 0, 3).cross(y.narrow(1, 0, 3), 1));
    op("cov", FLOAT, |x| x.cov(0, 1));
    op2("cosine_similarity", CURVE, |x, y| {
        CosineSimilarityConfig::new().init().forward(x, y)
    });
    op2("pairwise_distance", CURVE, |x, y| {
        PairwiseDistanceConfig::new().init().forward(x, y)
    });
    absent("linalg.inv");
    absent("linalg.solve");
    absent("linalg.cholesky");
    op2("scaled_dot_product_attention", IMAGE, |x, y| {
        attention(x, y.clone(), y, None, None, Default::default())
    });
}
