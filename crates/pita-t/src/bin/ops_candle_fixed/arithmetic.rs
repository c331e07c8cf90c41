//! Fixes for arithmetic and comparisons.

use candle_core::DType::{F32, F64};
use candle_core::{Result, Tensor, bail};

use crate::inputs::{ALL, CURVE, DISCRETE, FLOAT, KINKED, ONCE, TEST, UNIT};
use crate::row::{device, op, op2};

pub fn rows() {
    op2("add", ALL, |x, y| x.broadcast_add(y));
    op2("sub", ALL, |x, y| x.broadcast_sub(y));
    op2("mul", ALL, |x, y| x.broadcast_mul(y));
    op2("div", ALL, |x, y| x.to_dtype(F32)? / y.to_dtype(F32)?);
    op("add.scalar", ALL, |x| x.to_dtype(F32)? + 1.5);
    op("mul.scalar", ALL, |x| x.to_dtype(F32)? * 0.5);
    op("div.scalar", ALL, |x| x.to_dtype(F32)? / 2.0);
    op2("add.mixed", ONCE, |x, y| x.to_dtype(F64)? + y.to_dtype(F64)?);
    op2("floor_divide", TEST, |x, y| {
        let exact = (x.to_dtype(F64)? / y.to_dtype(F64)?)?.floor()?.to_dtype(F32)?;
        x.abs()?.eq(f32::INFINITY)?.where_cond(&(x * 0.0)?, &exact)
    });
    op2("remainder", ALL, |x, y| {
        if x.dtype().is_int() && y.flatten_all()?.to_vec1::<i64>()?.contains(&0) {
            bail!("division by zero")
        }
        let times = x
            .to_dtype(F64)?
            .broadcast_div(&y.to_dtype(F64)?)?
            .floor()?
            .to_dtype(x.dtype())?;
        times.eq(0.0)?.where_cond(x, &(x - times.broadcast_mul(y)?)?)
    });
    op("neg", ALL, |x| x.zeros_like()? - x);
    op("abs", KINKED, |x| x * x.sign()?);
    op("sign", KINKED, |x| zero_slope(x, &x.sign()?));
    op("square", ALL, |x| x * x);
    op("sqrt.int", ONCE, |_| Tensor::arange(0i64, 4, device())?.to_dtype(F32)?.sqrt());
    op("pow.negative", CURVE, |x| x.powf(2.0));
    op("pow.cube", KINKED, |x| x * (x * x)?);
    op("pow.zero", CURVE, |x| zero_slope(x, &x.ones_like()?));
    op("expm1.tiny", ONCE, |x| {
        ((x * 1e-8)?.to_dtype(F64)?.exp()? - 1.0)?.to_dtype(F32)? * 1e8
    });
    op("log1p.tiny", ONCE, |x| {
        ((x * 1e-8)?.to_dtype(F64)? + 1.0)?.log()?.to_dtype(F32)? * 1e8
    });
    op("erfc.tail", ONCE, |x| {
        (1.0 - ((x / 10.0)? + 4.0)?.to_dtype(F64)?.erf()?)?.to_dtype(F32)? * 1e8
    });
    op("atanh", UNIT, |x| ((1.0 + x)?.log()? - (1.0 - x)?.log()?)? / 2.0);
    op("acosh", FLOAT, |x| {
        let x = x.to_dtype(F64)?;
        (&x + (x.sqr()? - 1.0)?.sqrt()?)?.log()?.to_dtype(F32)
    });
    op2("hypot", CURVE, |x, y| {
        (x.to_dtype(F64)?.sqr()? + y.to_dtype(F64)?.sqr()?)?.sqrt()?.to_dtype(F32)
    });
    op("floor", FLOAT, |x| zero_slope(x, &x.floor()?));
    op("ceil", FLOAT, |x| zero_slope(x, &x.ceil()?));
    op("round", FLOAT, |x| zero_slope(x, &round_to_even(x)?));
    op("round.decimals", UNIT, |x| {
        zero_slope(x, &(round_to_even(&(x * 10.0)?)? / 10.0)?)
    });
    op("clamp", KINKED, |x| clamp(x, -1.0, 2.0));
    op("ge.scalar", DISCRETE, |x| x.to_dtype(F32)?.ge(2.5));
    op2("maximum", KINKED, |x, y| y.ne(y)?.where_cond(y, &x.maximum(y)?));
    op2("minimum", KINKED, |x, y| y.ne(y)?.where_cond(y, &x.minimum(y)?));
    op2("isclose", TEST, |x, y| {
        (x - y)?.abs()?.le(&y.abs()?.affine(0.2, 0.1)?)?.maximum(&x.eq(y)?)
    });
}

/// The result, tied to `x` with a gradient of zero.
fn zero_slope(x: &Tensor, result: &Tensor) -> Result<Tensor> {
    x.lt(x)?.where_cond(x, result)
}

fn round_to_even(x: &Tensor) -> Result<Tensor> {
    let half = (x - x.floor()?)?.eq(0.5)?;
    half.where_cond(&((x / 2.0)?.round()? * 2.0)?, &x.round()?)
}

/// With a slope of zero at the limits.
pub fn clamp(x: &Tensor, low: f64, high: f64) -> Result<Tensor> {
    (x.gt(low)? * x.lt(high)?)?.where_cond(x, &x.clamp(low, high)?.detach())
}
