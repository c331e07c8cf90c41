//! Attention and recurrent layers.

use candle_core::{DType, Result, Tensor};
use candle_nn::attention::{AttnMask, flash_attn};
use candle_nn::{RNN, gru, lstm, ops};

use crate::inputs::{BATCH, HEADS, IMAGE};
use crate::parts::{seen, weights};
use crate::row::{absent, op, op2, workaround};

pub fn rows() {
    op2("scaled_dot_product_attention", IMAGE, |x, y| {
        let (q, k) = (x.transpose(1, 2)?, y.transpose(1, 2)?);
        flash_attn::<f32>(&q, &k, &k, scale(x)?, AttnMask::None, None, None)
    });
    op("scaled_dot_product_attention.scale", HEADS, |x| {
        ops::sdpa(x, x, x, None, false, 0.1, 1.0)
    });
    op("scaled_dot_product_attention.causal", HEADS, |x| {
        let q = x.transpose(1, 2)?;
        flash_attn::<f32>(&q, &q, &q, scale(x)?, AttnMask::causal(), None, None)
    });
    workaround("scaled_dot_product_attention.mask", HEADS, |x| {
        let scores = (x.matmul(&x.t()?)? * f64::from(scale(x)?))?;
        let bias = seen(x)?.to_dtype(DType::F32)?.log()?;
        ops::softmax(&scores.broadcast_add(&bias)?, 3)?.matmul(x)
    });
    absent("RNN");
    op("LSTM", BATCH, |x| {
        let layer = lstm(4, 2, Default::default(), weights(4)?)?;
        layer.states_to_tensor(&layer.seq(x)?)
    });
    op("LSTM.cell_state", BATCH, |x| {
        let states = lstm(4, 2, Default::default(), weights(4)?)?.seq(x)?;
        Ok(states[states.len() - 1].c().clone())
    });
    op("GRU", BATCH, |x| {
        let layer = gru(4, 2, Default::default(), weights(3)?)?;
        layer.states_to_tensor(&layer.seq(x)?)
    });
}

/// PyTorch's default: one over the root of a head's size.
fn scale(x: &Tensor) -> Result<f32> {
    Ok((x.dim(3)? as f32).sqrt().recip())
}
