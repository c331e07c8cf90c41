//! The last position, as the compiler advises.

use candle_core::{DType, Device, IndexOp, Result, Tensor};

fn main() -> Result<()> {
    // ANCHOR: last
    let logits = Tensor::zeros((1, 5, 6), DType::F32, &Device::Cpu)?;
    println!("{}", logits.i((.., -1isize))?);
    // ANCHOR_END: last
    Ok(())
}
