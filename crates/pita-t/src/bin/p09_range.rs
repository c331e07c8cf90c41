//! candle's forms of gelu, over a range of inputs.

use candle_core::{Module, Result, Tensor, bail};
use candle_nn::Activation;

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "range" => range(&(Tensor::arange(-24f32, 25., &device)? / 4.)?),
        other => bail!("no case named {other}"),
    }
}

fn show(key: &str, tensor: &Tensor) -> Result<()> {
    println!("{key}: {:.5?}", tensor.to_vec1::<f32>()?);
    Ok(())
}

fn range(x: &Tensor) -> Result<()> {
    show("x", x)?;
    // ANCHOR: wrong
    let y = x.gelu()?;
    // ANCHOR_END: wrong
    show("gelu", &y)?;
    // ANCHOR: right
    let y = x.gelu_erf()?;
    // ANCHOR_END: right
    show("gelu_erf", &y)?;
    show("module", &Activation::Gelu.forward(x)?)
}
