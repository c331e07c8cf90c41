//! Sums, extremes and statistics.

use candle_core::{DType, IndexOp, Tensor};
use candle_nn::encoding::one_hot;

use crate::inputs::{ALL, ONCE, RANKS, ROWS, SEQUENCE, STATS, WHOLE};
use crate::row::{absent, device, ids, op, workaround};

pub fn rows() {
    op("sum", ROWS, |x| x.sum_all());
    op("sum.dim", ROWS, |x| x.sum(1));
    op("sum.keepdim", ROWS, |x| x.sum_keepdim(1));
    op("sum.dims", SEQUENCE, |x| x.sum_keepdim((0, 2)));
    op("sum.mask", ONCE, |_| Tensor::arange(0u32, 300, device())?.ge(10u32)?.sum_all());
    op("sum.half", ONCE, |_| Tensor::ones((4096, 2), DType::F16, device())?.sum(0));
    workaround("nansum", STATS, |x| {
        x.eq(x)?.where_cond(x, &x.zeros_like()?)?.sum_all()
    });
    op("mean", ROWS, |x| x.mean_all());
    op("mean.dim", ROWS, |x| x.mean(1));
    op("mean.keepdim", ROWS, |x| x.mean_keepdim(1));
    workaround("nanmean", WHOLE, |x| {
        x.eq(x)?.where_cond(x, &x.zeros_like()?)?.sum_keepdim(1)?
            / x.eq(x)?.to_dtype(x.dtype())?.sum_keepdim(1)?
    });
    op("mean.dims", SEQUENCE, |x| x.mean_keepdim((1, 2)));
    workaround("prod", ROWS, |x| {
        let (flat, one) = (x.flatten_all()?, Tensor::ones((), x.dtype(), device())?);
        (0..x.elem_count()).try_fold(one, |product, i| product * flat.get(i)?)
    });
    workaround("prod.dim", ROWS, |x| {
        let ones = Tensor::ones(x.dim(0)?, x.dtype(), device())?;
        (0..x.dim(1)?).try_fold(ones, |product, i| product * x.get_on_dim(1, i)?)
    });
    op("max", ROWS, |x| x.max_all());
    op("min", ROWS, |x| x.min_all());
    op("amax", ROWS, |x| x.max(1));
    op("amax.keepdim", ROWS, |x| x.max_keepdim(1));
    op("amin", ROWS, |x| x.min(1));
    workaround("max.dim", ROWS, |x| Ok((x.max(1)?, x.argmax(1)?)));
    workaround("min.dim", ROWS, |x| Ok((x.min(1)?, x.argmin(1)?)));
    workaround("aminmax", RANKS, |x| Ok((x.min(1)?, x.max(1)?)));
    op("argmax", RANKS, |x| x.argmax(1));
    op("argmax.keepdim", RANKS, |x| x.argmax_keepdim(1));
    op("argmin", RANKS, |x| x.argmin(1));
    op("var", STATS, |x| x.var(1));
    op("var.keepdim", STATS, |x| x.var_keepdim(1));
    workaround("var.biased", STATS, |x| {
        x.broadcast_sub(&x.mean_keepdim(1)?)?.sqr()?.mean(1)
    });
    workaround("var_mean", STATS, |x| Ok((x.var(1)?, x.mean(1)?)));
    workaround("std", STATS, |x| x.var(1)?.sqrt());
    workaround("median", STATS, |x| {
        x.contiguous()?
            .sort_last_dim(true)?
            .0
            .get_on_dim(1, x.dim(1)?.saturating_sub(1) / 2)
    });
    absent("quantile");
    workaround("mode", ONCE, |x| {
        let (sorted, _) = x.abs()?.floor()?.sort_last_dim(true)?;
        let equal = sorted.unsqueeze(1)?.broadcast_eq(&sorted.unsqueeze(2)?)?;
        let counts = equal.to_dtype(DType::U32)?.sum(2)?;
        sorted.gather(&counts.argmax_keepdim(1)?, 1)?.squeeze(1)
    });
    workaround("unique", ONCE, |x| {
        let mut values = x.floor()?.flatten_all()?.to_vec1::<f32>()?;
        values.sort_by(f32::total_cmp);
        values.dedup();
        Tensor::new(values, device())
    });
    workaround("bincount", ONCE, |_| one_hot(ids([2, 0, 2])?, 3, 1i64, 0)?.sum(0));
    op("logsumexp", STATS, |x| x.log_sum_exp(1));
    workaround("any", RANKS, |x| x.ne(0.0)?.max(1));
    workaround("any.keepdim", RANKS, |x| x.ne(0.0)?.max_keepdim(1));
    workaround("all", RANKS, |x| x.ne(0.0)?.min(1));
    workaround("count_nonzero", RANKS, |x| x.ne(0.0)?.to_dtype(DType::I64)?.sum_all());
    op("cumsum", ROWS, |x| x.cumsum(1));
    op("cumsum.first_dim", WHOLE, |x| x.cumsum(0));
    absent("cumprod");
    absent("cummax");
    absent("cummin");
    absent("logcumsumexp");
    workaround("diff", ALL, |x| x.i((.., 1..))? - x.i((.., ..x.dim(1)? - 1))?);
}
