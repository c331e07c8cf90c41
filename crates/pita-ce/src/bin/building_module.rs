//! A layer's `forward`, without the trait that has it.

use candle_core::{Device, Result, Tensor};
use candle_nn::Linear;

fn main() -> Result<()> {
    let x = Tensor::new(&[[1f32, 2.]], &Device::Cpu)?;
    let layer = Linear::new(x.clone(), None);
    let y = layer.forward(&x)?;
    println!("{y}");
    Ok(())
}
