//! How large a mean candle's layer norm can take, and which calls use the fused kernel.

use candle_core::{D, DType, Device, Module, Result, Tensor, Var, bail};
use candle_nn::{LayerNorm, ops};

const WIDTH: usize = 768;

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "ratio" => ratio(&device),
        "paths" => paths(&device),
        other => bail!("no case named {other}"),
    }
}

fn weight_and_bias(size: usize, device: &Device) -> Result<(Tensor, Tensor)> {
    let weight = Tensor::ones(size, DType::F32, device)?;
    Ok((weight.clone(), weight.zeros_like()?))
}

fn centre(x: &Tensor) -> Result<Tensor> {
    x.broadcast_sub(&x.mean_keepdim(D::Minus1)?)
}

/// The largest distance between two rows; NaN if either holds one.
fn distance(a: &Tensor, b: &Tensor) -> Result<f64> {
    let gaps = (a.to_dtype(DType::F64)? - b.to_dtype(DType::F64)?)?.abs()?;
    let gaps = gaps.to_vec1::<f64>()?.into_iter();
    Ok(gaps.fold(0., |most, gap| if gap > most || gap.is_nan() { gap } else { most }))
}

/// Errors against F64, on a row with a standard deviation of 1 and a growing mean.
fn ratio(device: &Device) -> Result<()> {
    let (weight, bias) = weight_and_bias(WIDTH, device)?;
    let layer = LayerNorm::new(weight.clone(), bias.clone(), 1e-5);
    let row = Tensor::from_iter((0..WIDTH).map(|i| (i * i % 1009) as f64), device)?;
    let row = centre(&row)?;
    let row = row.broadcast_div(&row.sqr()?.mean_all()?.sqrt()?)?;
    println!("width: {WIDTH}");
    println!("deviation: {:.4}", row.sqr()?.mean_all()?.sqrt()?.to_scalar::<f64>()?);
    let exact = (&row / (1f64 + 1e-5).sqrt())?;
    for mean in [0., 10., 100., 1000., 1e6] {
        let x = (&row + mean)?.to_dtype(DType::F32)?;
        let fused = layer.forward(&x)?;
        let slow = ops::layer_norm_slow(&x, &weight, &bias, 1e-5)?;
        let centred = layer.forward(&centre(&x)?)?;
        println!("fused at {mean}: {:.4}", distance(&fused, &exact)?);
        println!("slow at {mean}: {:.4}", distance(&slow, &exact)?);
        println!("centred at {mean}: {:.4}", distance(&centred, &exact)?);
    }
    Ok(())
}

fn values(start: f64) -> Vec<f32> {
    (0..16).map(|i| (start + 0.001 * f64::from(i)) as f32).collect()
}

fn paths(device: &Device) -> Result<()> {
    let (weight, bias) = weight_and_bias(16, device)?;
    let layer = LayerNorm::new(weight.clone(), bias.clone(), 1e-5);
    let x = Var::new(values(1000.), device)?;
    let last = |y: Tensor| y.flatten_all()?.get(15)?.to_scalar::<f32>();

    let no_bias = LayerNorm::new_no_bias(weight.clone(), 1e-5);
    println!("no bias: {:.2}", last(no_bias.forward(&x)?)?);
    let view = Tensor::stack(&[x.as_tensor(), x.as_tensor()], 1)?.contiguous()?.t()?;
    println!("view is contiguous: {}", view.is_contiguous());
    println!("view: {:.2}", last(layer.forward(&view)?)?);

    let found = |y: Tensor| y.get(0)?.backward().map(|grads| grads.get(&x).is_some());
    println!("centred has a gradient: {}", found(layer.forward(&centre(&x)?)?)?);
    let slow = ops::layer_norm_slow(&x, &weight, &bias, 1e-5)?;
    println!("slow has a gradient: {}", found(slow)?);

    // The fused kernel's arithmetic, on the row that it turns into NaN.
    let row = values(300.);
    let mean = row.iter().sum::<f32>() / 16.;
    let variance = row.iter().map(|v| v * v).sum::<f32>() / 16. - mean * mean;
    println!("variance from 300: {variance:.4}");
    Ok(())
}
