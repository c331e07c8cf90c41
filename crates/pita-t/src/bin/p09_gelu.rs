//! candle functions that share a name with PyTorch's, but not a result.

use candle_core::{Device, Module, Result, Tensor, bail};
use candle_nn::Activation;

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "gelu" => gelu(&device),
        "fix" => fix(&device),
        "more" => more(&device),
        other => bail!("no case named {other}"),
    }
}

fn gelu(device: &Device) -> Result<()> {
    // ANCHOR: gelu
    let x = Tensor::new(&[-3f32, -1., 2.], device)?;
    println!("gelu: {:.5?}", x.gelu()?.to_vec1::<f32>()?);
    // ANCHOR_END: gelu
    Ok(())
}

fn fix(device: &Device) -> Result<()> {
    let x = Tensor::new(&[-3f32, -1., 2.], device)?;
    // ANCHOR: fix
    println!("gelu_erf: {:.5?}", x.gelu_erf()?.to_vec1::<f32>()?);
    println!("module: {:.5?}", Activation::Gelu.forward(&x)?.to_vec1::<f32>()?);
    // ANCHOR_END: fix
    Ok(())
}

fn more(device: &Device) -> Result<()> {
    let x = Tensor::new(&[1f32, 2., 3., 4.], device)?;
    let sizes = |parts: Vec<Tensor>| -> Vec<usize> {
        parts.iter().map(Tensor::elem_count).collect()
    };
    // ANCHOR: more
    println!("chunk: {:?}", sizes(x.chunk(3, 0)?));
    let len = x.dim(0)?;
    let size = len.div_ceil(3);
    let parts = (0..len).step_by(size).map(|at| x.narrow(0, at, size.min(len - at)));
    println!("chunk cured: {:?}", sizes(parts.collect::<Result<_>>()?));
    // ANCHOR_END: more
    Ok(())
}
