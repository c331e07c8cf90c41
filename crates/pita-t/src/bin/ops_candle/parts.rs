//! The indices and weights that a row and its fix share.

use candle_core::{DType, Result, Tensor};
use candle_nn::VarBuilder;

use crate::row::{device, wave};

/// Column indices with repeats.
pub fn places() -> Result<Tensor> {
    Tensor::new(&[[3u32, 0, 0, 1], [2, 2, 1, 2]], device())
}

/// Column indices without repeats, for writes whose order is not defined.
pub fn shuffle() -> Result<Tensor> {
    Tensor::new(&[[3u32, 0, 2, 1], [1, 2, 3, 0]], device())
}

/// Four features in and two out, under PyTorch's names.
pub fn weights(gates: usize) -> Result<VarBuilder<'static>> {
    let tensors = [
        ("weight_ih_l0".into(), (wave((2 * gates, 4))? / 4.0)?),
        ("weight_hh_l0".into(), (wave((2 * gates, 2))? / 4.0)?),
        ("bias_ih_l0".into(), (wave(2 * gates)? / 4.0)?),
        ("bias_hh_l0".into(), (wave(2 * gates)? / 4.0)?),
    ];
    Ok(VarBuilder::from_tensors(tensors.into(), DType::F32, device()))
}

/// One for the keys that a query may attend to: all but the last.
pub fn seen(keys: &Tensor) -> Result<Tensor> {
    let count = keys.dim(2)? as u32;
    Tensor::arange(0, count, device())?.lt(count - 1)
}
