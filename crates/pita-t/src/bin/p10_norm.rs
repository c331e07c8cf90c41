//! Layer norm of values that lie close together, far from zero, in candle.

use candle_core::{D, DType, Device, Module, Result, Tensor, bail};
use candle_nn::{LayerNorm, ops};

const SIZE: usize = 16;
const START: f64 = 1000.;
const STEP: f64 = 0.001;

fn main() -> Result<()> {
    let device = pita_t::device()?;
    let weight = Tensor::ones(SIZE, DType::F32, &device)?;
    let bias = weight.zeros_like()?;
    let layer = LayerNorm::new(weight.clone(), bias.clone(), 1e-5);
    match pita_t::case().as_str() {
        "norm" => norm(&layer, &device),
        "noise" => noise(),
        "sweep" => sweep(&layer, &device),
        "fix" => fix(&layer, &weight, &bias, &device),
        other => bail!("no case named {other}"),
    }
}

fn values(start: f64) -> Vec<f32> {
    (0..SIZE).map(|i| (start + STEP * i as f64) as f32).collect()
}

fn norm(layer: &LayerNorm, device: &Device) -> Result<()> {
    // ANCHOR: norm
    println!("input: {SIZE} values from {START} in steps of {STEP}");
    let x = Tensor::new(values(START), device)?;
    let y = layer.forward(&x)?.to_vec1::<f32>()?;
    println!("last: {:.3}", y[SIZE - 1]);
    // ANCHOR_END: norm
    Ok(())
}

/// The CPU kernel's arithmetic, on the host, beside the variance that it stands for.
fn noise() -> Result<()> {
    // ANCHOR: noise
    let (x, n) = (values(START), SIZE as f32);
    let mean = x.iter().sum::<f32>() / n;
    let square = mean * mean;
    let one_pass = x.iter().map(|v| v * v).sum::<f32>() / n - square;
    let two_passes = x.iter().map(|v| (v - mean).powi(2)).sum::<f32>() / n;
    println!("gap between floats: {}", square.next_up() - square);
    println!("one pass: {one_pass}");
    println!("two passes: {two_passes:.6}");
    // ANCHOR_END: noise
    Ok(())
}

fn sweep(layer: &LayerNorm, device: &Device) -> Result<()> {
    // ANCHOR: sweep
    for start in [0., 1., 10., 30., 100., 300., 1000.] {
        let y = layer.forward(&Tensor::new(values(start), device)?)?;
        println!("from {start}: {:.3}", y.to_vec1::<f32>()?[SIZE - 1]);
    }
    // ANCHOR_END: sweep
    Ok(())
}

fn fix(
    layer: &LayerNorm,
    weight: &Tensor,
    bias: &Tensor,
    device: &Device,
) -> Result<()> {
    let x = Tensor::new(values(START), device)?;
    // ANCHOR: fix
    // Two passes, from ordinary tensor operations.
    let slow = ops::layer_norm_slow(&x, weight, bias, 1e-5)?;
    println!("slow: {:.2?}", slow.to_vec1::<f32>()?);

    // Or keep the fused kernel, and take the mean away first.
    let centred = layer.forward(&x.broadcast_sub(&x.mean_keepdim(D::Minus1)?)?)?;
    println!("centred: {:.2?}", centred.to_vec1::<f32>()?);
    // ANCHOR_END: fix
    Ok(())
}
