//! Arithmetic and functions of each element.

use std::f64::consts::{LN_2, LN_10};

use burn::tensor::{FloatDType, Tensor};

use crate::inputs::{ALL, CURVE, FILLED, FLOAT, KINKED, ONCE, TEST, UNIT, WHOLE};
use crate::keyed::absent;
use crate::row::{device, op, op2, workaround, workaround2};

pub fn rows() {
    op!("add", ALL, |x, y| x + y);
    op!("sub", ALL, |x, y| x - y);
    op!("mul", ALL, |x, y| x * y);
    op!("div", ALL, |x, y| x / y);
    op!("add.scalar", ALL, |x| x + 1.5);
    op!("mul.scalar", ALL, |x| x * 0.5);
    op!("div.scalar", ALL, |x| x / 2);
    op!("rsub", ALL, |x| 1i32 - x);
    op("rdiv", FLOAT, |x| 2f32 / x);
    op!("add.broadcast", FILLED, |x, y| x + y.narrow(0, 0, 1));
    op!("sub.broadcast", FILLED, |x, y| x - y.select_dim::<1>(0, 0).unsqueeze());
    op!("mul.broadcast", ALL, |x, y| x * y.narrow(1, 0, 1));
    op2("div.broadcast", WHOLE, |x, y| x / y.narrow(1, 0, 1));
    op2("add.mixed", ONCE, |x, y| x + y.cast(FloatDType::F64));
    workaround2("addcmul", WHOLE, |x, y| x.clone() + x * y * 0.5);
    workaround2("floor_divide", TEST, |x, y| (x / y).floor());
    op!("remainder", ALL, |x, y| x.remainder(y));
    op!("remainder.scalar", ALL, |x| x.remainder_scalar(2));
    op2("fmod", FLOAT, |x, y| x.fmod(y));
    op("fmod.scalar", FLOAT, |x| x.fmod_scalar(2.0));
    op!("neg", ALL, |x| -x);
    op!("abs", KINKED, |x| x.abs());
    op!("sign", KINKED, |x| x.sign());
    op("reciprocal", CURVE, |x| x.recip());
    op!("square", ALL, |x| x.square());
    op("sqrt", UNIT, |x| x.sqrt());
    workaround("sqrt.int", ONCE, |_| Tensor::arange(0..4, &device()).float().sqrt());
    workaround("rsqrt", UNIT, |x| x.sqrt().recip());
    op2("pow", UNIT, |x, y| x.powf(y));
    op("pow.negative", CURVE, |x| x.clone().powf(x.full_like(2)));
    op("pow.scalar", UNIT, |x| x.powf_scalar(1.5));
    op!("pow.cube", KINKED, |x| x.powi_scalar(3));
    op("pow.zero", CURVE, |x| x.powf_scalar(0));
    op("exp", CURVE, |x| x.exp());
    workaround("exp2", FLOAT, |x| (x * LN_2).exp());
    workaround("expm1", FLOAT, |x| x.exp() - 1.0);
    workaround("expm1.tiny", ONCE, |x| ((x * 1e-8).exp() - 1.0) * 1e8);
    op("log", UNIT, |x| x.log());
    workaround("log2", UNIT, |x| x.log() / LN_2);
    workaround("log10", UNIT, |x| x.log() / LN_10);
    op("log1p", UNIT, |x| x.log1p());
    op("log1p.tiny", ONCE, |x| (x * 1e-8).log1p() * 1e8);
    workaround("logit", UNIT, |x| (x.clone() / (1f32 - x)).log());
    workaround2("logaddexp", WHOLE, |x, y| {
        let top = x.clone().max_pair(y.clone()).detach();
        ((x - top.clone()).exp() + (y - top.clone()).exp()).log() + top
    });
    op("sin", FLOAT, |x| x.sin());
    op("cos", FLOAT, |x| x.cos());
    op("tan", FLOAT, |x| x.tan());
    op("asin", UNIT, |x| x.asin());
    op("acos", UNIT, |x| x.acos());
    op("atan", FLOAT, |x| x.atan());
    op2("atan2", CURVE, |x, y| x.atan2(y));
    op("sinh", FLOAT, |x| x.sinh());
    op("cosh", FLOAT, |x| x.cosh());
    op("asinh", CURVE, |x| x.asinh());
    op("acosh", FLOAT, |x| x.acosh());
    op("atanh", UNIT, |x| x.atanh());
    op2("hypot", CURVE, |x, y| x.hypot(y));
    op("deg2rad", FLOAT, |x| x.deg2rad());
    op("rad2deg", FLOAT, |x| x.rad2deg());
    op("erf", CURVE, |x| x.erf());
    workaround("erfc", FLOAT, |x| 1f32 - x.erf());
    workaround("erfc.tail", ONCE, |x| (1f32 - (x / 10 + 4).erf()) * 1e8);
    absent("erfinv");
    absent("lgamma");
    op("floor", FLOAT, |x| x.floor());
    op("ceil", FLOAT, |x| x.ceil());
    op("round", FLOAT, |x| x.round());
    workaround("round.decimals", UNIT, |x| (x * 10.0).round() / 10.0);
    op("trunc", FLOAT, |x| x.trunc());
    workaround("frac", FLOAT, |x| x.clone() - x.trunc());
    op!("clamp", KINKED, |x| x.clamp(-1, 2));
    op!("clamp_min", KINKED, |x| x.clamp_min(1));
    op!("clamp_max", KINKED, |x| x.clamp_max(1));
    workaround2("lerp", FLOAT, |x, y| x.clone() + (y - x) * 0.25);
    workaround("nan_to_num", TEST, |x| {
        x.clone().mask_fill(x.is_nan(), 0).clamp(f32::MIN, f32::MAX)
    });
    op2("bitwise_and", ONCE, |x, y| x.int().bitwise_and(y.int()));
    op2("bitwise_or", ONCE, |x, y| x.int().bitwise_or(y.int()));
    op2("bitwise_xor", ONCE, |x, y| x.int().bitwise_xor(y.int()));
    op("bitwise_not", ONCE, |x| x.int().bitwise_not());
    op("bitwise_left_shift", ONCE, |x| x.int().bitwise_left_shift_scalar(2));
    op("bitwise_right_shift", ONCE, |x| x.int().bitwise_right_shift_scalar(1));
}
