//! The attention mask of MiniLM on its own, and the limits of its fixes.

use candle_core::{DType, Device, Result, Tensor, bail};
use candle_nn::ops::softmax_last_dim;

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "bias" => bias(&device),
        "heads" => heads(&device),
        other => bail!("no case named {other}"),
    }
}

fn show(key: &str, tensor: &Tensor) -> Result<()> {
    let numbers = tensor.to_dtype(DType::F32)?.flatten_all()?.to_vec1::<f32>()?;
    println!("{key}: {numbers:.4?}");
    Ok(())
}

fn bias(device: &Device) -> Result<()> {
    let mask = Tensor::new(&[[1u32, 1, 0]], device)?; // two tokens, then padding
    for dtype in [DType::F16, DType::BF16] {
        let mask = mask.to_dtype(dtype)?;
        show(&format!("{dtype:?}, MIN"), &((1. - &mask)? * f32::MIN as f64)?)?;
        show(&format!("{dtype:?}, log"), &mask.log()?)?;
    }

    let scores = Tensor::new(&[[1f32, 2., 3.], [2., 2., 5.]], device)?;
    let low = Tensor::full(f32::NEG_INFINITY, scores.shape(), device)?;
    let chosen = mask.broadcast_as(scores.shape())?.where_cond(&scores, &low)?;
    show("broadcast_as", &softmax_last_dim(&chosen)?)?;
    for (key, mask) in [("log", mask.clone()), ("only padding", mask.zeros_like()?)] {
        let bias = mask.to_dtype(DType::F32)?.log()?;
        show(key, &softmax_last_dim(&scores.broadcast_add(&bias)?)?)?;
    }
    Ok(())
}

fn heads(device: &Device) -> Result<()> {
    for batch in [1, 2] {
        let split = Tensor::ones((batch, 14, 12, 32), DType::F32, device)?;
        let heads = split.transpose(1, 2)?;
        println!("batch of {batch} multiplies: {}", heads.matmul(&heads.t()?).is_ok());
    }
    Ok(())
}
