//! The fixes for candle's compiler errors, and a build that lacks the `cuda` feature.

// ANCHOR: module
use candle_core::Module;
// ANCHOR_END: module
use candle_core::{Device, Result, Tensor, bail};
use candle_nn::Linear;

fn main() -> Result<()> {
    ports_candle::cpu_only();
    match ports_candle::case().as_str() {
        "fix" => fix()?,
        "cuda" => {
            // ANCHOR: cuda
            println!("if available: {:?}", Device::cuda_if_available(0)?);
            if let Err(error) = Device::new_cuda(0) {
                println!("new_cuda error: {error}");
            }
            // ANCHOR_END: cuda
        }
        other => bail!("no case named {other}"),
    }
    Ok(())
}

fn fix() -> Result<()> {
    let x = Tensor::new(&[[1f32, 2.]], &Device::Cpu)?;
    let layer = Linear::new(x.clone(), None);
    println!("forward: {:?}", layer.forward(&x)?.to_vec2::<f32>()?);
    // ANCHOR: result
    let y = (&x + &x)?.relu()?;
    let z = ((&x * 2.)? + 1.)?;
    // ANCHOR_END: result
    println!("y: {:?}", y.to_vec2::<f32>()?);
    println!("z: {:?}", z.to_vec2::<f32>()?);
    println!("sigmoid: {:.2?}", candle_nn::ops::sigmoid(&x)?.to_vec2::<f32>()?);
    Ok(())
}
