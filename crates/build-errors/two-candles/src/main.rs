//! Correct code, which fails since candle-nn brings another candle-core.

use candle_core::{Device, Tensor};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let x = Tensor::new(&[0f32, 1.], &Device::Cpu)?;
    println!("{}", candle_nn::ops::sigmoid(&x)?);
    Ok(())
}
