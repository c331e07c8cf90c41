//! Activation functions.

use burn::tensor::activation::{
    celu, elu, gelu, gelu_approximate, glu, hard_shrink, hard_sigmoid, hard_swish,
    hardtanh, leaky_relu, log_sigmoid, log_softmax, mish, prelu, relu, relu6, selu,
    sigmoid, silu, soft_shrink, softmax, softmin, softplus, softsign, tanhshrink,
    threshold,
};

use crate::inputs::{CURVE, WHOLE};
use crate::row::{op, wave};

pub fn rows() {
    op("relu", CURVE, |x| relu(x));
    op("relu6", CURVE, |x| relu6(x));
    op("leaky_relu", CURVE, |x| leaky_relu(x, 0.1));
    op("prelu", CURVE, |x| prelu(x, wave([4])));
    op("elu", CURVE, |x| elu(x, 0.5));
    op("celu", CURVE, |x| celu(x, 0.5));
    op("selu", CURVE, |x| selu(x));
    // ANCHOR: example
    op("gelu", CURVE, |x| gelu(x));
    // ANCHOR_END: example
    op("gelu.tanh", CURVE, |x| gelu_approximate(x));
    op("silu", CURVE, |x| silu(x));
    op("mish", CURVE, |x| mish(x));
    op("sigmoid", CURVE, |x| sigmoid(x));
    op("logsigmoid", CURVE, |x| log_sigmoid(x));
    op("hardsigmoid", CURVE, |x| hard_sigmoid(x, 1.0 / 6.0, 0.5));
    op("hardswish", CURVE, |x| hard_swish(x));
    op("tanh", CURVE, |x| x.tanh());
    op("hardtanh", CURVE, |x| hardtanh(x, -1.0, 1.0));
    op("tanhshrink", CURVE, |x| tanhshrink(x));
    op("softplus", CURVE, |x| softplus(x, 1.0));
    op("softplus.beta", WHOLE, |x| softplus(x, 2.0));
    op("softsign", CURVE, |x| softsign(x));
    op("hardshrink", CURVE, |x| hard_shrink(x, 1.0));
    op("softshrink", CURVE, |x| soft_shrink(x, 1.0));
    op("threshold", CURVE, |x| threshold(x, 1.0, 0.0));
    op("glu", CURVE, |x| glu(x, 1));
    op("softmax", CURVE, |x| softmax(x, 0));
    op("softmax.last_dim", CURVE, |x| softmax(x, -1));
    op("softmax.masked", WHOLE, |x| {
        softmax(x.clone() + x.full_like(f32::NEG_INFINITY).triu(1), 1)
    });
    op("softmin", CURVE, |x| softmin(x, 1));
    op("log_softmax", CURVE, |x| log_softmax(x, 1));
}
