//! Multiplies in half precision, so that the linker needs gemm-f16.

use candle_core::{DType, Device, Result, Tensor};

fn main() -> Result<()> {
    let x = Tensor::ones((2, 2), DType::F16, &Device::Cpu)?;
    println!("{}", x.matmul(&x)?);
    Ok(())
}
