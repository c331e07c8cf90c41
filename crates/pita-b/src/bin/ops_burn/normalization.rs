//! Normalization layers and dropout.
//!
//! Dropout is random, so its rows take the largest of many ones: 2 if it ran, 1 if not.

use burn::linalg::vector_normalize;
use burn::module::Module;
use burn::nn::{
    BatchNormConfig, DropoutConfig, GroupNormConfig, InstanceNormConfig,
    LocalResponseNormConfig, RmsNormConfig,
};
use burn::tensor::Tensor;
use burn::tensor::module::{batch_norm, layer_norm};

use crate::inputs::{CURVE, FLOAT, NORM, ONCE, SEQUENCE, TEST, WHOLE};
use crate::row::{device, op, wave};

pub fn rows() {
    op("layer_norm", NORM, |x| layer_norm(x, wave([4]), Some(wave([4])), 1e-5));
    op("layer_norm.no_bias", NORM, |x| layer_norm(x, wave([4]), None, 1e-5));
    op("rms_norm", FLOAT, |x| RmsNormConfig::new(4).init(&x.device()).forward(x));
    op("group_norm", SEQUENCE, |x| {
        GroupNormConfig::new(1, 2).init(&x.device()).forward(x)
    });
    op("instance_norm", SEQUENCE, |x| {
        InstanceNormConfig::new(2).init(&x.device()).forward(x)
    });
    op("batch_norm", SEQUENCE, |x| {
        BatchNormConfig::new(2).init(&device().autodiff()).forward(x.autodiff())
    });
    op("batch_norm.eval", SEQUENCE, |x| {
        batch_norm(
            x,
            wave([2]).ones_like(),
            wave([2]).zeros_like(),
            wave([2]),
            wave([2]).abs(),
            1e-5,
        )
    });
    op("batch_norm.running_mean", ONCE, |x| {
        let norm = BatchNormConfig::new(4).init(&device().autodiff());
        norm.forward(x.autodiff());
        norm.running_mean.value_sync()
    });
    op("batch_norm.running_var", TEST, |x| {
        let norm = BatchNormConfig::new(4).init(&device().autodiff());
        norm.forward(x.autodiff());
        norm.running_var.value_sync()
    });
    op("local_response_norm", SEQUENCE, |x| {
        LocalResponseNormConfig::new(2).with_alpha(0.5).init().forward(x)
    });
    op("normalize", CURVE, |x| vector_normalize(x, 2, 1, 1e-12));
    op("dropout", ONCE, |_| {
        DropoutConfig::new(0.5)
            .init()
            .forward(Tensor::<1>::ones([999], &device().autodiff()))
            .max()
    });
    op("dropout.eval", WHOLE, |x| DropoutConfig::new(0.5).init().valid().forward(x));
    op("dropout.plain_device", ONCE, |_| {
        DropoutConfig::new(0.5)
            .init()
            .forward(Tensor::<1>::ones([999], &device()))
            .max()
    });
}
