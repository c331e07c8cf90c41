//! The last position, as PyTorch writes it.

use candle_core::{DType, Device, IndexOp, Result, Tensor};

fn main() -> Result<()> {
    // ANCHOR: last
    let logits = Tensor::zeros((1, 5, 6), DType::F32, &Device::Cpu)?;
    println!("{}", logits.i((.., -1))?);
    // ANCHOR_END: last
    Ok(())
}
