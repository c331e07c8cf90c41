//! Fixes for sorting, reductions and products.

use burn::linalg;
use burn::nn::PairwiseDistanceConfig;
use burn::tensor::FloatDType::{F32, F64};
use burn::tensor::IntDType::I64;
use burn::tensor::{Tensor, kind::Numeric, s};

use crate::inputs::{
    ALL, CURVE, DISCRETE, FLOAT, ONCE, RANKS, ROWS, SEQUENCE, SQUARE, STATS, WHOLE,
};
use crate::row::{device, op, op2, wave};

pub fn rows() {
    op!("sort", ALL, |x| {
        let (values, at) = x.sort_with_indices(1);
        (values, at.cast(I64))
    });
    op!("argsort", DISCRETE, |x| x.argsort(1).cast(I64));
    op("topk.indices", ONCE, |x| x.argtopk(2, 1).cast(I64));
    op!("sum.dim", ROWS, |x| x.sum_dims_squeeze::<1, _>(&[1]));
    op!("mean.dim", ROWS, |x| x.mean_dim(1).squeeze_dim::<1>(1));
    op!("prod.dim", ROWS, |x| x.prod_dim(1).squeeze_dim::<1>(1));
    op!("amax", ROWS, |x| shared(x.clone(), x.max_dim(1)));
    op!("amin", ROWS, |x| shared(x.clone(), x.min_dim(1)));
    op!("max.dim", ROWS, |x| {
        let (values, at) = x.max_dim_with_indices(1);
        (values.squeeze_dim::<1>(1), at.squeeze_dim::<1>(1).cast(I64))
    });
    op!("argmax", RANKS, |x| x.argmax(1).squeeze_dim::<1>(1).cast(I64));
    op!("argmax.keepdim", RANKS, |x| x.argmax(1).cast(I64));
    op!("argmin", RANKS, |x| x.argmin(1).squeeze_dim::<1>(1).cast(I64));
    op("var", STATS, |x| {
        let divisor = x.dims()[1].saturating_sub(1) as f32;
        (x.clone() - x.mean_dim(1)).square().sum_dim(1).squeeze_dim::<1>(1) / divisor
    });
    op("median", STATS, |x| {
        x.clone()
            .median(1)
            .mask_fill(x.is_nan().any_dim(1), f32::NAN)
            .squeeze_dim::<1>(1)
    });
    op("logsumexp", STATS, |x| {
        let top =
            if x.dims()[1] == 0 { x.clone().sum_dim(1) } else { x.clone().max_dim(1) }
                .detach();
        let top = top.clone().mask_fill(!top.is_finite(), 0);
        ((x - top.clone()).exp().sum_dim(1).log() + top).squeeze_dim::<1>(1)
    });
    op!("any", RANKS, |x| x.any_dim(1).squeeze_dim::<1>(1));
    op!("all", RANKS, |x| x.all_dim(1).squeeze_dim::<1>(1));
    op2("bmm", SEQUENCE, |x, y| {
        assert_eq!(x.dims()[0], y.dims()[0], "the batches differ");
        x.matmul(y.t())
    });
    op2("addmm", WHOLE, |x, y| {
        let product = x.matmul(y.t());
        assert_eq!(product.dims()[1], 2, "the bias is wider than the product");
        product + wave([1, 2])
    });
    op("linalg.norm", CURVE, |x| root(x.square().sum()));
    op2("linalg.cross", FLOAT, |x, y| {
        if x.dims()[0] == 0 {
            x.narrow(1, 0, 3)
        } else {
            x.narrow(1, 0, 3).cross(y.narrow(1, 0, 3), 1)
        }
    });
    op("cov", FLOAT, |x| {
        if x.dims()[0] < 2 {
            Tensor::full([x.dims()[1]; 2], f32::NAN, &device())
        } else {
            x.cov(0, 1)
        }
    });
    op2("cosine_similarity", CURVE, |x, y| {
        let unit =
            |v: Tensor<2>| v.clone() / root(v.square().sum_dim(1)).clamp_min(1e-8);
        (unit(x) * unit(y)).sum_dim(1).squeeze_dim::<1>(1)
    });
    op("normalize", CURVE, |x| {
        x.clone() / root(x.square().sum_dim(1)).clamp_min(1e-12)
    });
    op2("pairwise_distance", CURVE, |x, y| {
        PairwiseDistanceConfig::new().init().forward(x.cast(F64), y.cast(F64)).cast(F32)
    });
    op("linalg.qr", SQUARE, |x| {
        let r = linalg::qr(x, true).1;
        r.clone().slice_assign(s![-1, ..], -r.slice(s![-1, ..]))
    });
    op("linalg.svdvals", SQUARE, |x| {
        let (u, _, vt) = linalg::svd::<2, 1>(x.clone().without_autodiff(), 30);
        linalg::diag::<2, 1, _>(u.t().matmul(x).matmul(vt.t()))
    });
}

/// The mean of the elements that equal their row's extreme, so that they share the gradient.
fn shared<K: Numeric>(x: Tensor<2, K>, extreme: Tensor<2, K>) -> Tensor<1, K> {
    let other = x.clone().not_equal(extreme.clone()) & extreme.clone().equal(extreme);
    let count = x.ones_like().mask_fill(other.clone(), 0).sum_dim(1);
    (x.mask_fill(other, 0).sum_dim(1) / count).squeeze_dim(1)
}

/// A square root whose slope at zero is zero.
fn root<const D: usize>(x: Tensor<D>) -> Tensor<D> {
    let zero = x.clone().equal_elem(0);
    x.mask_fill(zero.clone(), 1).sqrt().mask_fill(zero, 0)
}
