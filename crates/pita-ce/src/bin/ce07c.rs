//! A step and a boolean mask.

use candle_core::{DType, Device, IndexOp, Result, Tensor};

fn main() -> Result<()> {
    // ANCHOR: other
    let logits = Tensor::zeros((1, 5, 6), DType::F32, &Device::Cpu)?;
    logits.i((0..1).step_by(2))?;
    logits.i(vec![true])?;
    // ANCHOR_END: other
    Ok(())
}
