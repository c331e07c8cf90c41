//! Normalization layers and dropout.
//!
//! Dropout is random, so its rows take the largest of many ones: 2 if it ran, 1 if not.

use candle_core::{DType, Module, ModuleT, Result, Tensor};
use candle_nn::{BatchNorm, Dropout, GroupNorm, LayerNorm, RmsNorm, ops};

use crate::inputs::{CURVE, FLOAT, NORM, ONCE, SEQUENCE, TEST, WHOLE};
use crate::row::{absent, device, op, wave, workaround};

pub fn rows() {
    op("layer_norm", NORM, |x| LayerNorm::new(wave(4)?, wave(4)?, 1e-5).forward(x));
    op("layer_norm.no_bias", NORM, |x| {
        LayerNorm::new_no_bias(wave(4)?, 1e-5).forward(x)
    });
    op("rms_norm", FLOAT, |x| RmsNorm::new(ones(4)?, f32::EPSILON.into()).forward(x));
    op("group_norm", SEQUENCE, |x| {
        GroupNorm::new(ones(2)?, zeros(2)?, 2, 1, 1e-5)?.forward(x)
    });
    workaround("instance_norm", SEQUENCE, |x| {
        let c = x.dim(1)?;
        GroupNorm::new(ones(c)?, zeros(c)?, c, c, 1e-5)?.forward(x)
    });
    op("batch_norm", SEQUENCE, |x| {
        BatchNorm::new_no_bias(2, zeros(2)?, ones(2)?, 1e-5)?.forward_train(x)
    });
    op("batch_norm.eval", SEQUENCE, |x| {
        BatchNorm::new_no_bias(2, wave(2)?, wave(2)?.abs()?, 1e-5)?.forward_t(x, false)
    });
    op("batch_norm.running_mean", ONCE, |x| {
        let norm = BatchNorm::new_no_bias(4, zeros(4)?, ones(4)?, 1e-5)?;
        norm.forward_train(x)?;
        Ok(norm.running_mean().clone())
    });
    op("batch_norm.running_var", TEST, |x| {
        let norm = BatchNorm::new_no_bias(4, zeros(4)?, ones(4)?, 1e-5)?;
        norm.forward_train(x)?;
        Ok(norm.running_var().clone())
    });
    absent("local_response_norm");
    workaround("normalize", CURVE, |x| {
        x.broadcast_div(&x.sqr()?.sum_keepdim(1)?.sqrt()?.maximum(1e-12)?)
    });
    op("dropout", ONCE, |_| ops::dropout(&ones(999)?, 0.5)?.max_keepdim(0));
    op("dropout.eval", WHOLE, |x| Dropout::new(0.5).forward(x, false));
    op("dropout.plain_device", ONCE, |_| {
        Dropout::new(0.5).forward(&ones(999)?, true)?.max_keepdim(0)
    });
}

fn ones(count: usize) -> Result<Tensor> {
    Tensor::ones(count, DType::F32, device())
}

fn zeros(count: usize) -> Result<Tensor> {
    Tensor::zeros(count, DType::F32, device())
}
