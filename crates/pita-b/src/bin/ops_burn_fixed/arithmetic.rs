//! Fixes for arithmetic and comparisons.

use burn::tensor::FloatDType::{F32, F64};

use crate::inputs::{ALL, CURVE, DISCRETE, FLOAT, KINKED, ONCE, TEST, UNIT};
use crate::row::{op, op2};

pub fn rows() {
    op!("div", ALL, |x, y| x.cast(F32) / y.cast(F32));
    op!("add.scalar", ALL, |x| x.cast(F32) + 1.5);
    op!("mul.scalar", ALL, |x| x.cast(F32) * 0.5);
    op!("div.scalar", ALL, |x| x.cast(F32) / 2);
    op2("add.mixed", ONCE, |x, y| x.cast(F64) + y.cast(F64));
    op2("floor_divide", TEST, |x, y| {
        (x.clone().cast(F64) / y.cast(F64))
            .floor()
            .cast(F32)
            .mask_fill(x.is_inf(), f32::NAN)
    });
    op2("fmod", FLOAT, |x, y| {
        let times = (x.clone() / y.clone()).trunc().detach();
        x - times * y
    });
    op("expm1.tiny", ONCE, |x| ((x * 1e-8).cast(F64).exp() - 1).cast(F32) * 1e8);
    op("erfc.tail", ONCE, |x| (1f32 - (x / 10 + 4).cast(F64).erf()).cast(F32) * 1e8);
    op2("pow", UNIT, |x, y| {
        let zero = x.clone().equal_elem(0);
        let x = x.mask_fill(zero.clone() & y.clone().equal_elem(0), 1);
        x.powf(y.clone().mask_where(zero & y.clone().greater_elem(0), y.detach()))
    });
    op("logit", UNIT, |x| {
        let outside = x.clone().lower_elem(0) | x.clone().greater_elem(1);
        let x = x.ones_like().mask_fill(outside, f32::NAN) * x;
        x.clone().log() - (1f32 - x).log()
    });
    op2("atan2", CURVE, |x, y| {
        let origin = x.clone().equal_elem(0) & y.clone().equal_elem(0);
        x.mask_fill(origin.clone(), 0).atan2(y.mask_fill(origin, 1))
    });
    op!("clamp", KINKED, |x| x
        .clone()
        .mask_fill(x.clone().lower_equal_elem(-1), -1)
        .mask_fill(x.greater_equal_elem(2), 2));
    op!("ge.scalar", DISCRETE, |x| x.cast(F32).greater_equal_elem(2.5));
    op!("maximum", KINKED, |x, y| {
        let tied = x.clone().equal(y.clone()) | y.clone().not_equal(y.clone());
        x.clone().max_pair(y.clone()).mask_where(tied, (x + y) / 2)
    });
    op!("minimum", KINKED, |x, y| {
        let tied = x.clone().equal(y.clone()) | y.clone().not_equal(y.clone());
        x.clone().min_pair(y.clone()).mask_where(tied, (x + y) / 2)
    });
}
