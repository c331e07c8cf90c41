//! Fixes for activations, losses and layers.

use burn::nn::loss::Reduction::Mean;
use burn::nn::loss::{BinaryCrossEntropyLossConfig, GaussianNLLLossConfig};
use burn::nn::{
    BatchNormConfig, DropoutConfig, GroupNormConfig, LocalResponseNormConfig,
    RmsNormConfig,
};
use burn::optim::momentum::MomentumConfig;
use burn::optim::{AdaGradConfig, AdamConfig, AdamWConfig, RmsPropConfig, SgdConfig};
use burn::tensor::Tensor;
use burn::tensor::activation::softmax;
use burn::tensor::module::{attention, layer_norm};

use crate::inputs::{
    CURVE, FLOAT, HEADS, IMAGE, NORM, ONCE, SEQUENCE, STEP, TEST, UNIT,
};
use crate::parts::{seen, train};
use crate::row::{device, op, op2, wave};

pub fn rows() {
    op("relu6", CURVE, |x| clamp(x, 0.0, 6.0));
    op("leaky_relu", CURVE, |x| {
        (x.clone() * 0.1).mask_where(x.clone().greater_elem(0), x)
    });
    op("prelu", CURVE, |x| {
        (x.clone() * wave([1, 4])).mask_where(x.clone().greater_elem(0), x)
    });
    op("elu", CURVE, |x| elu(x, 0.5));
    op("celu", CURVE, |x| elu(x / 0.5, 1.0) * 0.5);
    op("selu", CURVE, |x| elu(x, 1.673_263_2) * 1.050_701);
    op("hardsigmoid", CURVE, |x| (clamp(x, -3.0, 3.0) + 3) / 6);
    op("hardswish", CURVE, |x| x.clone() * (clamp(x, -3.0, 3.0) + 3) / 6);
    op("hardtanh", CURVE, |x| clamp(x, -1.0, 1.0));
    op("binary_cross_entropy", UNIT, |x| {
        let valid = x.clone().greater_equal_elem(0) & x.clone().lower_equal_elem(1);
        assert!(valid.all().into_scalar::<bool>(), "probabilities lie between 0 and 1");
        BinaryCrossEntropyLossConfig::new()
            .init(&device())
            .forward(x.clone(), x.greater_elem(0.3).int())
    });
    op2("kl_div", UNIT, |x, y| {
        let entropy =
            (y.clone() * y.clone().log()).mask_fill(y.clone().equal_elem(0), 0);
        (entropy - y * x).sum_dim(1).mean()
    });
    op2("gaussian_nll_loss", UNIT, |x, y| {
        assert!(
            !y.clone().lower_elem(0).any().into_scalar::<bool>(),
            "a variance is negative"
        );
        GaussianNLLLossConfig::new().init().forward(x.clone(), x.ones_like(), y, Mean)
    });
    op2("poisson_nll_loss", UNIT, |x, y| (x.clone().exp() - x * y).mean());
    op("layer_norm", NORM, |x| {
        let nan_on_overflow = x.clone().var_bias(1).detach() * 0.0;
        layer_norm(x, wave([4]), Some(wave([4])), 1e-5) + nan_on_overflow
    });
    op("rms_norm", FLOAT, |x| {
        RmsNormConfig::new(4)
            .with_epsilon(f32::EPSILON.into())
            .init(&x.device())
            .forward(x)
    });
    op("group_norm", SEQUENCE, |x| {
        if x.dims()[0] == 0 {
            x
        } else {
            GroupNormConfig::new(1, 2).init(&x.device()).forward(x)
        }
    });
    op("batch_norm", SEQUENCE, |x| {
        assert_ne!(
            x.dims()[0] * x.dims()[2],
            1,
            "one value for each channel has no variance"
        );
        BatchNormConfig::new(2).init(&device().autodiff()).forward(x.autodiff())
    });
    op("batch_norm.running_var", TEST, |x| {
        let (norm, count) =
            (BatchNormConfig::new(4).init(&device().autodiff()), x.dims()[0] as f32);
        if count > 0.0 {
            let bias = x.clone().var_bias(0) / (count - 1.0);
            norm.forward(x.autodiff());
            norm.running_var.update(
                norm.running_var.value_sync() + bias.squeeze_dim(0) * norm.momentum,
            );
        }
        norm.running_var.value_sync()
    });
    op("local_response_norm", SEQUENCE, |x| {
        LocalResponseNormConfig::new(2)
            .with_alpha(0.5)
            .init()
            .forward(x.flip([1]))
            .flip([1])
    });
    op("dropout.plain_device", ONCE, |_| {
        DropoutConfig::new(0.5)
            .init()
            .forward(Tensor::<1>::ones([999], &device()).autodiff())
            .max()
    });
    op2("scaled_dot_product_attention", IMAGE, |x, y| {
        softmax(x.clone().matmul(y.clone().t()) / (x.dims()[3] as f32).sqrt(), 3)
            .matmul(y)
    });
    op("scaled_dot_product_attention.mask", HEADS, |x| {
        let mask = !seen(x.dims());
        attention(x.clone(), x.clone(), x, Some(mask), None, Default::default())
    });
    op("SGD.momentum", STEP, |x| {
        train(
            x,
            SgdConfig::new()
                .with_momentum(Some(MomentumConfig::new().with_dampening(0.0)))
                .init(),
        )
    });
    op("Adam", STEP, |x| train(x, AdamConfig::new().with_epsilon(1e-8).init()));
    op("AdamW", STEP, |x| {
        train(x, AdamWConfig::new().with_epsilon(1e-8).with_weight_decay(0.01).init())
    });
    op("Adagrad", STEP, |x| train(x, AdaGradConfig::new().with_epsilon(1e-10).init()));
    op("RMSprop", STEP, |x| {
        train(x, RmsPropConfig::new().with_epsilon(1e-8).with_momentum(0.0).init())
    });
}

/// With a slope of zero at the limits.
fn clamp(x: Tensor<2>, low: f32, high: f32) -> Tensor<2> {
    let (below, above) =
        (x.clone().lower_equal_elem(low), x.clone().greater_equal_elem(high));
    x.mask_fill(below, low).mask_fill(above, high)
}

/// The exponential sees no positive number, so it cannot overflow.
fn elu(x: Tensor<2>, alpha: f32) -> Tensor<2> {
    let positive = x.clone().greater_elem(0);
    ((x.clone().mask_fill(positive.clone(), 0).exp() - 1) * alpha)
        .mask_where(positive, x)
}
