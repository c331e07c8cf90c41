//! Long sums in half precision, in candle.

use candle_core::{DType, Device, Result, Tensor, bail};
use candle_nn::ops::softmax_last_dim;

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "sum" => sum(&device),
        "layers" => layers(&device),
        "fix" => fix(&device),
        other => bail!("no case named {other}"),
    }
}

/// Prints the total of a result, added up in F32 so that printing loses nothing.
fn show(key: &str, result: Tensor) -> Result<()> {
    let total = result.to_dtype(DType::F32)?.sum_all()?.to_scalar::<f32>()?;
    println!("{} {key}: {total}", result.dtype().as_str());
    Ok(())
}

fn sum(device: &Device) -> Result<()> {
    // ANCHOR: sum
    for dtype in [DType::F16, DType::BF16] {
        let ones = Tensor::ones(4096, dtype, device)?;
        show("sum", ones.sum_all()?)?;
        show("mean", ones.mean_all()?)?;
    }
    // ANCHOR_END: sum
    Ok(())
}

fn layers(device: &Device) -> Result<()> {
    for dtype in [DType::F16, DType::BF16] {
        // ANCHOR: layers
        let ones = Tensor::ones(4096, dtype, device)?;
        show("softmax total", softmax_last_dim(&ones)?)?;
        show("pooled", ones.reshape((1, 1, 64, 64))?.avg_pool2d(64)?)?;
        // ANCHOR_END: layers
    }
    Ok(())
}

// ANCHOR: helper
/// Runs an operation in F32, and rounds once, at the end.
fn in_f32(x: &Tensor, op: impl Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    op(&x.to_dtype(DType::F32)?)?.to_dtype(x.dtype())
}
// ANCHOR_END: helper

fn fix(device: &Device) -> Result<()> {
    for dtype in [DType::F16, DType::BF16] {
        let ones = Tensor::ones(4096, dtype, device)?;
        let image = ones.reshape((1, 1, 64, 64))?;
        // ANCHOR: fix
        show("sum", in_f32(&ones, Tensor::sum_all)?)?;
        show("mean", in_f32(&ones, Tensor::mean_all)?)?;
        show("softmax total", in_f32(&ones, softmax_last_dim)?)?;
        show("pooled", in_f32(&image, |x| x.avg_pool2d(64))?)?;
        // ANCHOR_END: fix
    }
    Ok(())
}
