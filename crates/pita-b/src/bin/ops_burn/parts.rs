//! The indices, layers and training steps that a row and its fix share.

use burn::module::Param;
use burn::nn::PaddingConfig2d;
use burn::nn::conv::{Conv2d, Conv2dConfig};
use burn::optim::{GradientsParams, ModuleOptimizer};
use burn::tensor::{Bool, Int, Tensor};

use crate::row::{device, ids, wave};

/// Column indices with repeats.
pub fn places() -> Tensor<2, Int> {
    ids([3, 0, 0, 1, 2, 2, 1, 2]).reshape([2, 4])
}

/// Only the layer takes a `PaddingConfig2d`.
pub fn layer(
    kernel: [usize; 2],
    stride: [usize; 2],
    padding: PaddingConfig2d,
) -> Conv2d {
    let config = Conv2dConfig::new([2, 1], kernel).with_stride(stride).with_bias(false);
    let weight = Param::from_tensor(wave([1, 2, kernel[0], kernel[1]]));
    Conv2d { weight, ..config.with_padding(padding).init(&device()) }
}

/// True for the keys that a query may attend to: all but the last.
pub fn seen([batch, heads, count, _]: [usize; 4]) -> Tensor<4, Bool> {
    let keys = Tensor::arange(0..count as i64, &device()).lower_elem(count as i64 - 1);
    keys.unsqueeze::<4>().expand([batch, heads, count, count])
}

const RATE: f64 = 0.1;

/// The weights after three steps. The small slopes make epsilon matter.
pub fn train(x: Tensor<2>, mut optimizer: ModuleOptimizer) -> Tensor<2> {
    let slopes = Tensor::<2>::from_floats([[1.0, 0.1, 1e-3, 1e-5]], &device());
    let mut weights = Param::from_tensor(x.autodiff());
    for _ in 0..3 {
        let grads = (weights.val().square() * slopes.clone()).sum().backward();
        let grads = GradientsParams::from_grads(grads, &weights);
        weights = optimizer.step(RATE, weights, grads);
    }
    weights.val()
}
