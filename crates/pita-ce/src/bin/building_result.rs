//! Operations that are chained as in PyTorch, although each returns a `Result`.

use candle_core::{Device, Result, Tensor};

fn main() -> Result<()> {
    let x = Tensor::new(&[[1f32, 2.]], &Device::Cpu)?;
    let y = (&x + &x).relu()?;
    let z = &x * 2. + 1.;
    println!("{y} {z}");
    Ok(())
}
