//! Fixes for sorting, reductions and products.

use candle_core::DType::{F16, F32, F64, I64};
use candle_core::{IndexOp, Module, Result, Tensor};
use candle_nn::Linear;

use crate::inputs::{ALL, BATCH, CURVE, DISCRETE, ONCE, RANKS, ROWS, STATS, WHOLE};
use crate::row::{device, op, op2, wave};

pub fn rows() {
    op("sort", ALL, |x| {
        let order = order(x)?;
        Ok((x.contiguous()?.gather(&order, 1)?, order))
    });
    op("sort.narrowed", ONCE, |x| {
        x.i(1..)?
            .force_contiguous()?
            .sort_last_dim(true)
            .and_then(|(values, at)| Ok((values, at.to_dtype(I64)?)))
    });
    op("argsort", DISCRETE, |x| order(x));
    op("argsort.descending", ONCE, |x| x.arg_sort_last_dim(false)?.to_dtype(I64));
    op("sum.mask", ONCE, |_| {
        Tensor::arange(0u32, 300, device())?.ge(10u32)?.to_dtype(I64)?.sum_all()
    });
    op("sum.half", ONCE, |_| {
        Tensor::ones((4096, 2), F16, device())?.to_dtype(F32)?.sum(0)?.to_dtype(F16)
    });
    op("amax", ROWS, |x| keep_nan(x, &shared(x, &x.max_keepdim(1)?)?));
    op("amin", ROWS, |x| keep_nan(x, &shared(x, &x.min_keepdim(1)?)?));
    op("max.dim", ROWS, |x| {
        let at = x.argmax_keepdim(1)?.to_dtype(I64)?;
        Ok((x.contiguous()?.gather(&at, 1)?.squeeze(1)?, at.squeeze(1)?))
    });
    op("argmax", RANKS, |x| {
        let nan = x.ne(x)?;
        nan.max(1)?.where_cond(&nan.argmax(1)?, &x.argmax(1)?)?.to_dtype(I64)
    });
    op("argmin", RANKS, |x| {
        let nan = x.ne(x)?;
        nan.max(1)?.where_cond(&nan.argmax(1)?, &x.argmin(1)?)?.to_dtype(I64)
    });
    op("var", STATS, |x| {
        x.broadcast_sub(&x.mean_keepdim(1)?)?.sqr()?.sum(1)?
            / x.dim(1)?.saturating_sub(1) as f64
    });
    op("median", STATS, |x| {
        keep_nan(
            x,
            &x.contiguous()?
                .sort_last_dim(true)?
                .0
                .get_on_dim(1, x.dim(1)?.saturating_sub(1) / 2)?,
        )
    });
    op("logsumexp", STATS, |x| {
        let top = x.max_keepdim(1)?.detach();
        let top = top.abs()?.lt(f32::INFINITY)?.where_cond(&top, &top.zeros_like()?)?;
        (x.broadcast_sub(&top)?.exp()?.sum_keepdim(1)?.log()? + top)?.squeeze(1)
    });
    op("cumsum", ROWS, |x| {
        let sums = (1..=x.dim(1)?).map(|n| x.narrow(1, 0, n)?.sum(1));
        Tensor::stack(&sums.collect::<Result<Vec<_>>>()?, 1)
    });
    op2("matmul", ALL, |x, y| {
        x.to_dtype(F64)?.matmul(&y.t()?.to_dtype(F64)?)?.to_dtype(x.dtype())
    });
    op("matmul.expanded", WHOLE, |x| {
        x.narrow(0, 0, 1)?
            .expand((2, 1, 4))?
            .force_contiguous()?
            .matmul(&wave((2, 4, 3))?)
    });
    op2("addmm", WHOLE, |x, y| {
        let product = x.matmul(&y.t()?)?;
        &product + wave(2)?.expand(product.shape())?
    });
    op("linear", BATCH, |x| {
        Linear::new(wave((3, 4))?, Some(wave(3)?)).forward(&x.contiguous()?)
    });
    op("linalg.norm", CURVE, |x| root(&x.sqr()?.sum_all()?));
    op2("cosine_similarity", CURVE, |x, y| {
        let unit = |v: &Tensor| {
            v.broadcast_div(&root(&v.sqr()?.sum_keepdim(1)?)?.maximum(1e-8)?)
        };
        unit(x)?.broadcast_mul(&unit(y)?)?.sum(1)
    });
    op("normalize", CURVE, |x| {
        x.broadcast_div(&root(&x.sqr()?.sum_keepdim(1)?)?.maximum(1e-12)?)
    });
}

/// The indices that sort each row, with NaN last.
fn order(x: &Tensor) -> Result<Tensor> {
    let keys = x.to_dtype(F64)?.clamp(f64::MIN, f64::MAX)?;
    let last = Tensor::full(f64::INFINITY, x.shape(), device())?;
    x.ne(x)?.where_cond(&last, &keys)?.arg_sort_last_dim(true)?.to_dtype(I64)
}

/// The mean of the elements that equal their row's extreme, so that they share the gradient.
fn shared(x: &Tensor, extreme: &Tensor) -> Result<Tensor> {
    let tied = x.broadcast_eq(&extreme.detach())?;
    tied.where_cond(x, &x.zeros_like()?)?.sum(1)?
        / tied.to_dtype(x.dtype())?.sum(1)?.detach()
}

/// NaN for each row of `x` that has one.
fn keep_nan(x: &Tensor, result: &Tensor) -> Result<Tensor> {
    x.ne(x)?.max(1)?.where_cond(&x.sum(1)?, result)
}

/// A square root whose slope at zero is zero.
fn root(x: &Tensor) -> Result<Tensor> {
    let zero = x.eq(0.0)?;
    zero.where_cond(&x.zeros_like()?, &zero.where_cond(&x.ones_like()?, x)?.sqrt()?)
}
