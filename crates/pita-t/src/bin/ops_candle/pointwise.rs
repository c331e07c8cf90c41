//! Arithmetic and functions of each element.

use std::f64::consts::{LN_2, LN_10};

use candle_core::{DType, IndexOp, Tensor};

use crate::inputs::{ALL, CURVE, FILLED, FLOAT, KINKED, ONCE, TEST, UNIT, WHOLE};
use crate::row::{absent, device, op, op2, workaround, workaround2};

pub fn rows() {
    op2("add", ALL, |x, y| x + y);
    op2("sub", ALL, |x, y| x - y);
    op2("mul", ALL, |x, y| x * y);
    op2("div", ALL, |x, y| x / y);
    op("add.scalar", ALL, |x| x + 1.5);
    op("mul.scalar", ALL, |x| x * 0.5);
    op("div.scalar", ALL, |x| x / 2.0);
    op("rsub", ALL, |x| 1.0 - x);
    op("rdiv", FLOAT, |x| 2.0 / x);
    op2("add.broadcast", FILLED, |x, y| x.broadcast_add(&y.i(..1)?));
    op2("sub.broadcast", FILLED, |x, y| x.broadcast_sub(&y.i(0)?));
    op2("mul.broadcast", ALL, |x, y| x.broadcast_mul(&y.i((.., ..1))?));
    op2("div.broadcast", WHOLE, |x, y| x.broadcast_div(&y.i((.., ..1))?));
    op2("add.mixed", ONCE, |x, y| x + y.to_dtype(DType::F64)?);
    workaround2("addcmul", WHOLE, |x, y| {
        x.broadcast_add(&(x.broadcast_mul(y)? * 0.5)?)
    });
    workaround2("floor_divide", TEST, |x, y| (x / y)?.floor());
    workaround2("remainder", ALL, |x, y| {
        x - (x.to_dtype(DType::F64)? / y.to_dtype(DType::F64)?)?
            .floor()?
            .to_dtype(x.dtype())?
            .mul(y)?
    });
    workaround("remainder.scalar", ALL, |x| {
        x - ((x.to_dtype(DType::F64)? / 2.0)?.floor()? * 2.0)?.to_dtype(x.dtype())?
    });
    absent("fmod");
    absent("fmod.scalar");
    op("neg", ALL, |x| x.neg());
    op("abs", KINKED, |x| x.abs());
    op("sign", KINKED, |x| x.sign());
    op("reciprocal", CURVE, |x| x.recip());
    op("square", ALL, |x| x.sqr());
    op("sqrt", UNIT, |x| x.sqrt());
    op("sqrt.int", ONCE, |_| Tensor::arange(0i64, 4, device())?.sqrt());
    workaround("rsqrt", UNIT, |x| x.sqrt()?.recip());
    op2("pow", UNIT, |x, y| x.pow(y));
    op("pow.negative", CURVE, |x| x.pow(&(x.ones_like()? * 2.0)?));
    op("pow.scalar", UNIT, |x| x.powf(1.5));
    op("pow.cube", KINKED, |x| x.powf(3.0));
    op("pow.zero", CURVE, |x| x.powf(0.0));
    op("exp", CURVE, |x| x.exp());
    workaround("exp2", FLOAT, |x| (x * LN_2)?.exp());
    workaround("expm1", FLOAT, |x| x.exp()? - 1.0);
    workaround("expm1.tiny", ONCE, |x| ((x * 1e-8)?.exp()? - 1.0)? * 1e8);
    op("log", UNIT, |x| x.log());
    workaround("log2", UNIT, |x| x.log()? / LN_2);
    workaround("log10", UNIT, |x| x.log()? / LN_10);
    workaround("log1p", UNIT, |x| (x + 1.0)?.log());
    workaround("log1p.tiny", ONCE, |x| ((x * 1e-8)? + 1.0)?.log()? * 1e8);
    workaround("logit", UNIT, |x| (x / (1.0 - x)?)?.log());
    workaround2("logaddexp", WHOLE, |x, y| {
        Tensor::stack(
            &[&x.broadcast_add(&y.zeros_like()?)?, &y.broadcast_add(&x.zeros_like()?)?],
            0,
        )?
        .log_sum_exp(0)
    });
    op("sin", FLOAT, |x| x.sin());
    op("cos", FLOAT, |x| x.cos());
    workaround("tan", FLOAT, |x| x.sin()? / x.cos()?);
    absent("asin");
    absent("acos");
    absent("atan");
    absent("atan2");
    workaround("sinh", FLOAT, |x| (x - LN_2)?.exp()? - (-LN_2 - x)?.exp()?);
    workaround("cosh", FLOAT, |x| (x - LN_2)?.exp()? + (-LN_2 - x)?.exp()?);
    absent("asinh");
    workaround("acosh", FLOAT, |x| (x + (x.sqr()? - 1.0)?.sqrt()?)?.log());
    workaround("atanh", UNIT, |x| ((1.0 + x)? / (1.0 - x)?)?.log()? / 2.0);
    workaround2("hypot", CURVE, |x, y| x.sqr()?.broadcast_add(&y.sqr()?)?.sqrt());
    workaround("deg2rad", FLOAT, |x| x * 1f64.to_radians());
    workaround("rad2deg", FLOAT, |x| x * 1f64.to_degrees());
    op("erf", CURVE, |x| x.erf());
    workaround("erfc", FLOAT, |x| 1.0 - x.erf()?);
    workaround("erfc.tail", ONCE, |x| (1.0 - ((x / 10.0)? + 4.0)?.erf()?)? * 1e8);
    absent("erfinv");
    absent("lgamma");
    op("floor", FLOAT, |x| x.floor());
    op("ceil", FLOAT, |x| x.ceil());
    op("round", FLOAT, |x| x.round());
    op("round.decimals", UNIT, |x| x.round_to(1));
    workaround("trunc", FLOAT, |x| x.abs()?.floor()? * x.sign()?);
    workaround("frac", FLOAT, |x| x - (x.abs()?.floor()? * x.sign()?)?);
    op("clamp", KINKED, |x| x.clamp(-1.0, 2.0));
    op("clamp_min", KINKED, |x| x.maximum(1.0));
    op("clamp_max", KINKED, |x| x.minimum(1.0));
    workaround2("lerp", FLOAT, |x, y| x.broadcast_add(&(y.broadcast_sub(x)? * 0.25)?));
    workaround("nan_to_num", TEST, |x| {
        x.eq(x)?.where_cond(x, &x.zeros_like()?)?.clamp(f32::MIN, f32::MAX)
    });
    absent("bitwise_and");
    absent("bitwise_or");
    absent("bitwise_xor");
    absent("bitwise_not");
    absent("bitwise_left_shift");
    absent("bitwise_right_shift");
}
