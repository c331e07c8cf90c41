//! Sums, extremes and statistics.

use burn::tensor::{DType, IntDType, Tensor};

use crate::inputs::{ALL, ONCE, RANKS, ROWS, SEQUENCE, STATS, WHOLE};
use crate::keyed::absent;
use crate::row::{device, ids, op, workaround};

pub fn rows() {
    op!("sum", ROWS, |x| x.sum());
    op!("sum.dim", ROWS, |x| x.sum_dim(1));
    op!("sum.keepdim", ROWS, |x| x.sum_dim(1));
    op("sum.dims", SEQUENCE, |x| x.sum_dims(&[0, 2]));
    workaround("sum.mask", ONCE, |_| {
        Tensor::arange(0..300, &device())
            .greater_equal_elem(10)
            .cast(IntDType::I64)
            .sum()
    });
    op("sum.half", ONCE, |_| {
        Tensor::<2>::ones([4096, 2], (&device(), DType::F16)).sum_dim(0)
    });
    workaround("nansum", STATS, |x| x.clone().mask_fill(x.is_nan(), 0).sum());
    op!("mean", ROWS, |x| x.mean());
    op!("mean.dim", ROWS, |x| x.mean_dim(1));
    op!("mean.keepdim", ROWS, |x| x.mean_dim(1));
    workaround("nanmean", WHOLE, |x| {
        x.clone().mask_fill(x.clone().is_nan(), 0).sum_dim(1)
            / (!x.is_nan()).float().sum_dim(1)
    });
    op("mean.dims", SEQUENCE, |x| x.mean_dims(&[1, 2]));
    op!("prod", ROWS, |x| x.prod());
    op!("prod.dim", ROWS, |x| x.prod_dim(1));
    op!("max", ROWS, |x| x.max());
    op!("min", ROWS, |x| x.min());
    op!("amax", ROWS, |x| x.max_dim(1));
    op!("amax.keepdim", ROWS, |x| x.max_dim(1));
    op!("amin", ROWS, |x| x.min_dim(1));
    op!("max.dim", ROWS, |x| x.max_dim_with_indices(1));
    op!("min.dim", ROWS, |x| x.min_dim_with_indices(1));
    workaround!("aminmax", RANKS, |x| (x.clone().min_dim(1), x.max_dim(1)));
    op!("argmax", RANKS, |x| x.argmax(1));
    op!("argmax.keepdim", RANKS, |x| x.argmax(1));
    op!("argmin", RANKS, |x| x.argmin(1));
    op("var", STATS, |x| x.var(1));
    op("var.keepdim", STATS, |x| x.var(1));
    op("var.biased", STATS, |x| x.var_bias(1));
    op("var_mean", STATS, |x| x.var_mean(1));
    workaround("std", STATS, |x| x.var(1).sqrt());
    op("median", STATS, |x| x.median(1));
    absent("quantile");
    absent("mode");
    absent("unique");
    workaround("bincount", ONCE, |_| {
        ids([2, 0, 2]).one_hot::<2>(3).sum_dims_squeeze::<1, _>(&[0])
    });
    workaround("logsumexp", STATS, |x| {
        let top = x.clone().detach().max_dim(1);
        (x - top.clone()).exp().sum_dim(1).log() + top
    });
    op!("any", RANKS, |x| x.any_dim(1));
    op!("any.keepdim", RANKS, |x| x.any_dim(1));
    op!("all", RANKS, |x| x.all_dim(1));
    workaround!("count_nonzero", RANKS, |x| x.bool().cast(IntDType::I64).sum());
    op!("cumsum", ROWS, |x| x.cumsum(1));
    op("cumsum.first_dim", WHOLE, |x| x.cumsum(0));
    op!("cumprod", ROWS, |x| x.cumprod(1));
    op!("cummax", ROWS, |x| x.cummax(1));
    op!("cummin", ROWS, |x| x.cummin(1));
    absent("logcumsumexp");
    workaround!("diff", ALL, |x| x.clone().slice_dim(1, 1..) - x.slice_dim(1, ..-1));
}
