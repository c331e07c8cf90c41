//! Fixes for activations, losses and layers.

use candle_core::DType::F32;
use candle_core::{Module, Result, Tensor, bail};
use candle_nn::{BatchNorm, GroupNorm, LayerNorm, RNN, gru, loss, ops};

use crate::arithmetic::clamp;
use crate::inputs::{
    BATCH, CURVE, FLOAT, HEADS, IMAGE, LOGITS, NORM, SEQUENCE, TEST, UNIT,
};
use crate::parts::{seen, weights};
use crate::row::{ids, op, op2, wave};

pub fn rows() {
    op("relu", CURVE, |x| x.le(0.0)?.where_cond(&x.zeros_like()?, x));
    op("relu6", CURVE, |x| clamp(x, 0.0, 6.0));
    op("leaky_relu", CURVE, |x| x.gt(0.0)?.where_cond(x, &(x * 0.1)?));
    op("prelu", CURVE, |x| x.gt(0.0)?.where_cond(x, &x.broadcast_mul(&wave(4)?)?));
    op("selu", CURVE, |x| {
        let low = x.le(0.0)?;
        let curve =
            ((low.where_cond(x, &x.zeros_like()?)?.exp()? - 1.0)? * 1.673_263_2)?;
        low.where_cond(&curve, x)? * 1.050_701
    });
    op("mish", CURVE, |x| x * softplus(x)?.tanh()?);
    op("logsigmoid", CURVE, |x| softplus(&x.neg()?)?.neg());
    op("hardsigmoid", CURVE, |x| (clamp(x, -3.0, 3.0)? + 3.0)? / 6.0);
    op("hardswish", CURVE, |x| x * ((clamp(x, -3.0, 3.0)? + 3.0)? / 6.0)?);
    op("hardtanh", CURVE, |x| clamp(x, -1.0, 1.0));
    op("softplus", CURVE, |x| softplus(x));
    op("softshrink", CURVE, |x| {
        x.abs()?.le(1.0)?.where_cond(&x.zeros_like()?, &(x - x.sign()?)?)
    });
    op("softmax", CURVE, |x| {
        if x.elem_count() == 0 { Ok(x.clone()) } else { ops::softmax(x, 0) }
    });
    op("softmax.last_dim", CURVE, |x| ops::softmax(x, 1));
    op2("mse_loss", CURVE, |x, y| loss::mse(x, &y.expand(x.shape())?));
    op2("l1_loss", CURVE, |x, y| {
        let error = (x - y)?;
        (&error * error.sign()?)?.mean_all()
    });
    op2("huber_loss", CURVE, |x, y| loss::huber(x, &y.expand(x.shape())?, 2.0));
    op("nll_loss", LOGITS, |x| loss::nll(&x.contiguous()?, &ids([2, 1])?));
    op("binary_cross_entropy", UNIT, |x| {
        if (x.ge(0.0)? * x.le(1.0)?)?.flatten_all()?.to_vec1::<u8>()?.contains(&0) {
            bail!("probabilities lie between 0 and 1")
        }
        x.gt(0.3)?.where_cond(x, &(1.0 - x)?)?.log()?.mean_all()?.neg()
    });
    op("binary_cross_entropy_with_logits", CURVE, |x| {
        (softplus(x)? - (x * x.lt(1.0)?.to_dtype(F32)?)?)?.mean_all()
    });
    op2("kl_div", UNIT, |x, y| {
        let safe = y.eq(0.0)?.where_cond(&y.ones_like()?, y)?;
        y.broadcast_mul(&safe.log()?.broadcast_sub(x)?)?.sum(1)?.mean_all()
    });
    op2("gaussian_nll_loss", UNIT, |x, y| {
        if y.lt(0.0)?.flatten_all()?.to_vec1::<u8>()?.contains(&1) {
            bail!("a variance is negative")
        }
        (y.log()? + ((x - 1.0)?.sqr()? / y)?)?.mean_all()? / 2.0
    });
    op("instance_norm", SEQUENCE, |x| {
        if x.dim(2)? == 1 {
            bail!("one value for each channel has no variance")
        }
        let (c, ones) = (x.dim(1)?, wave(x.dim(1)?)?.ones_like()?);
        GroupNorm::new(ones.clone(), ones.zeros_like()?, c, c, 1e-5)?.forward(x)
    });
    op("layer_norm", NORM, |x| ops::layer_norm_slow(x, &wave(4)?, &wave(4)?, 1e-5));
    op("layer_norm.no_bias", NORM, |x| {
        let nan_on_overflow = (x.var_keepdim(1)? * 0.0)?;
        LayerNorm::new_no_bias(wave(4)?, 1e-5)
            .forward(x)?
            .broadcast_add(&nan_on_overflow)
    });
    op("rms_norm", FLOAT, |x| {
        ops::rms_norm_slow(x, &wave(4)?.ones_like()?, f32::EPSILON)
    });
    op("batch_norm", SEQUENCE, |x| {
        if x.dim(0)? * x.dim(2)? == 1 {
            bail!("one value for each channel has no variance")
        }
        BatchNorm::new_no_bias(2, wave(2)?.zeros_like()?, wave(2)?.ones_like()?, 1e-5)?
            .forward_train(x)
    });
    op("batch_norm.running_var", TEST, |x| {
        let norm = BatchNorm::new_no_bias(
            4,
            wave(4)?.zeros_like()?,
            wave(4)?.ones_like()?,
            1e-5,
        )?;
        if x.dim(0)? > 0 {
            norm.forward_train(x)?;
        }
        Ok(norm.running_var().clone())
    });
    op2("scaled_dot_product_attention", IMAGE, |x, y| {
        attention(x, y, y, (x.dim(3)? as f64).sqrt().recip())
    });
    op("scaled_dot_product_attention.scale", HEADS, |x| attention(x, x, x, 0.1));
    op("scaled_dot_product_attention.mask", HEADS, |x| {
        let mask = seen(x)?;
        let scores = (x.matmul(&x.t()?)? / (x.dim(3)? as f64).sqrt())?;
        let shares =
            ops::softmax(&scores.broadcast_add(&mask.to_dtype(F32)?.log()?)?, 3)?;
        mask.max(0)?
            .expand(shares.shape())?
            .where_cond(&shares, &shares.zeros_like()?)?
            .matmul(x)
    });
    op("GRU", BATCH, |x| {
        let states = gru(4, 2, Default::default(), weights(3)?)?.seq(x)?;
        Tensor::stack(&states.iter().map(|state| state.h()).collect::<Vec<_>>(), 1)
    });
}

/// No exponential in it can overflow.
fn softplus(x: &Tensor) -> Result<Tensor> {
    let low = x.le(0.0)?;
    let tail = (low.where_cond(x, &x.neg()?)?.exp()? + 1.0)?.log()?;
    low.where_cond(&x.zeros_like()?, x)? + tail
}

fn attention(q: &Tensor, k: &Tensor, v: &Tensor, scale: f64) -> Result<Tensor> {
    if q.elem_count() == 0 {
        return Ok(q.clone());
    }
    let scores = (q.contiguous()?.broadcast_matmul(&k.t()?.contiguous()?)? * scale)?;
    ops::softmax(&scores, 3)?.broadcast_matmul(&v.contiguous()?)
}
