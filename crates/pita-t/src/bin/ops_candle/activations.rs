//! Activation functions.

use candle_core::{DType, IndexOp, Module, Tensor};
use candle_nn::{Activation, PReLU, ops};

use crate::inputs::{CURVE, WHOLE};
use crate::row::{device, op, wave, workaround};

pub fn rows() {
    op("relu", CURVE, |x| x.relu());
    op("relu6", CURVE, |x| Activation::Relu6.forward(x));
    op("leaky_relu", CURVE, |x| ops::leaky_relu(x, 0.1));
    op("prelu", CURVE, |x| PReLU::new(wave(4)?, false).forward(x));
    op("elu", CURVE, |x| x.elu(0.5));
    workaround("celu", CURVE, |x| (x / 0.5)?.elu(1.0)? * 0.5);
    op("selu", CURVE, |x| ops::selu(x, 1.673_263_2, 1.050_701));
    // ANCHOR: example
    op("gelu", CURVE, |x| x.gelu_erf());
    // ANCHOR_END: example
    op("gelu.tanh", CURVE, |x| x.gelu());
    op("silu", CURVE, |x| x.silu());
    op("mish", CURVE, |x| ops::mish(x));
    op("sigmoid", CURVE, |x| ops::sigmoid(x));
    workaround("logsigmoid", CURVE, |x| {
        Tensor::stack(&[&x.neg()?, &x.zeros_like()?], 0)?.log_sum_exp(0)?.neg()
    });
    op("hardsigmoid", CURVE, |x| ops::hard_sigmoid(x));
    op("hardswish", CURVE, |x| Activation::HardSwish.forward(x));
    op("tanh", CURVE, |x| x.tanh());
    op("hardtanh", CURVE, |x| x.clamp(-1.0, 1.0));
    workaround("tanhshrink", CURVE, |x| x - x.tanh()?);
    workaround("softplus", CURVE, |x| {
        Tensor::stack(&[x, &x.zeros_like()?], 0)?.log_sum_exp(0)
    });
    workaround("softplus.beta", WHOLE, |x| {
        Tensor::stack(&[&(x * 2.0)?, &x.zeros_like()?], 0)?.log_sum_exp(0)? / 2.0
    });
    workaround("softsign", CURVE, |x| x / (x.abs()? + 1.0)?);
    workaround("hardshrink", CURVE, |x| {
        x.abs()?.le(1.0)?.where_cond(&x.zeros_like()?, x)
    });
    workaround("softshrink", CURVE, |x| x - x.clamp(-1.0, 1.0)?);
    workaround("threshold", CURVE, |x| x.le(1.0)?.where_cond(&x.zeros_like()?, x));
    workaround("glu", CURVE, |x| {
        let halves = x.chunk(2, 1)?;
        &halves[0] * ops::sigmoid(&halves[1])?
    });
    op("softmax", CURVE, |x| ops::softmax(x, 0));
    op("softmax.last_dim", CURVE, |x| ops::softmax_last_dim(x));
    op("softmax.masked", WHOLE, |x| {
        let (h, w) = x.dims2()?;
        ops::softmax(
            &(x + Tensor::tril2(h.max(w), DType::F32, device())?
                .i((..h, ..w))?
                .log()?)?,
            1,
        )
    });
    workaround("softmin", CURVE, |x| ops::softmax(&x.neg()?, 1));
    op("log_softmax", CURVE, |x| ops::log_softmax(x, 1));
}
