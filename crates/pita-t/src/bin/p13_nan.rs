//! Where candle makes a NaN, and where it loses one.

use candle_core::{DType, Device, Result, Tensor, Var, bail};
use candle_nn::BatchNorm;
use candle_nn::loss::{binary_cross_entropy_with_logit, cross_entropy};

const INF: f32 = f32::INFINITY;
const NAN: f32 = f32::NAN;

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "bce" => bce(&device),
        "limit" => limit(&device),
        "pow" => pow(&device),
        "lse" => lse(&device),
        "max" => max(&device),
        "others" => others(&device),
        "fix" => fix(&device),
        other => bail!("no case named {other}"),
    }
}

fn show(key: &str, tensor: &Tensor) -> Result<()> {
    println!("{key}: {:.4?}", tensor.flatten_all()?.to_vec1::<f32>()?);
    Ok(())
}

fn show_exact(key: &str, tensor: &Tensor) -> Result<()> {
    println!("{key}: {:?}", tensor.flatten_all()?.to_vec1::<f32>()?);
    Ok(())
}

fn gradient(result: &Tensor, of: &Var) -> Result<Tensor> {
    match result.backward()?.remove(of) {
        Some(gradient) => Ok(gradient),
        None => bail!("no gradient"),
    }
}

fn bce(device: &Device) -> Result<()> {
    // ANCHOR: bce
    let logits = Var::new(&[20f32, 0., -3., -200.], device)?;
    let labels = Tensor::new(&[1f32, 1., 0., 1.], device)?;
    show("logits", &logits)?;
    let first = binary_cross_entropy_with_logit(&logits.get(0)?, &labels.get(0)?)?;
    show("first alone", &first)?;
    let loss = binary_cross_entropy_with_logit(&logits, &labels)?;
    show("loss", &loss)?;
    show("gradient", &gradient(&loss, &logits)?)?;
    // ANCHOR_END: bce
    Ok(())
}

/// The smallest whole logit that fails in each type, and the loss that does not fail.
fn limit(device: &Device) -> Result<()> {
    for dtype in [DType::F32, DType::F16, DType::BF16] {
        let label = Tensor::ones(1, dtype, device)?;
        for logit in 1..100 {
            let loss =
                binary_cross_entropy_with_logit(&(&label * logit as f64)?, &label)?;
            if loss.to_dtype(DType::F32)?.to_scalar::<f32>()?.is_nan() {
                println!("{dtype:?}: {logit}");
                break;
            }
        }
    }
    let logits = Tensor::new(&[[200f32, 0.]], device)?;
    show("multi-class", &cross_entropy(&logits, &Tensor::new(&[0u32], device)?)?)
}

fn pow(device: &Device) -> Result<()> {
    // ANCHOR: pow
    let base = Tensor::new(&[-2f32, -2., 0., 2.], device)?;
    show("power", &base.pow(&Tensor::new(&[2f32, 3., 0., 3.], device)?)?)?;
    // ANCHOR_END: pow
    Ok(())
}

fn lse(device: &Device) -> Result<()> {
    // ANCHOR: lse
    let scores = Tensor::new(&[[1., -INF], [-INF, -INF], [1., INF]], device)?;
    show("logsumexp", &scores.log_sum_exp(1)?)?;
    // ANCHOR_END: lse
    Ok(())
}

fn max(device: &Device) -> Result<()> {
    // ANCHOR: max
    let rows = Tensor::new(&[[1., NAN, 3.], [NAN, 1., 3.], [1., 2., 3.]], device)?;
    show("max", &rows.max(1)?)?;
    // ANCHOR_END: max
    Ok(())
}

fn others(device: &Device) -> Result<()> {
    let x = Tensor::new(&[3., NAN, 1.], device)?;
    show_exact("min", &x.min(0)?)?;
    println!("argmax: {:?}", x.argmax_keepdim(0)?.to_vec1::<u32>()?);
    show_exact("relu", &x.relu()?)?;
    show_exact("maximum", &x.zeros_like()?.maximum(&x)?)?;
    show_exact("sort", &x.sort_last_dim(true)?.0)?;
    show_exact("cumsum", &x.cumsum(0)?)?;
    show_exact("max pooling", &x.reshape((1, 1, 1, 3))?.max_pool2d((1, 3))?)?;

    let zeros = Var::zeros(2, DType::F32, device)?;
    let powers = zeros.pow(&Tensor::new(&[0f32, 2.], device)?)?;
    show_exact("pow gradient", &gradient(&powers, &zeros)?)?;

    let (mean, var) = (Tensor::new(&[0f32], device)?, Tensor::new(&[1f32], device)?);
    let norm = BatchNorm::new_no_bias(1, mean, var, 1e-5)?;
    norm.forward_train(&Tensor::zeros((0, 1), DType::F32, device)?)?;
    show_exact("empty batch", norm.running_var())
}

// ANCHOR: stable_bce
/// ln(1 + e^x) - xy, where `log_sum_exp` keeps e^x in range.
fn stable_bce(logits: &Tensor, labels: &Tensor) -> Result<Tensor> {
    let softplus =
        Tensor::stack(&[&logits.zeros_like()?, logits], 0)?.log_sum_exp(0)?;
    (softplus - logits.mul(labels)?)?.mean_all()
}
// ANCHOR_END: stable_bce

// ANCHOR: whole_pow
/// A base of either sign, to exponents that are whole numbers.
fn whole_pow(base: &Tensor, exponent: &Tensor) -> Result<Tensor> {
    let base = exponent.eq(0f32)?.where_cond(&base.ones_like()?, base)?;
    let size = base.abs()?.pow(exponent)?;
    let odd = ((exponent / 2.)?.floor()? * 2.)?.ne(exponent)?;
    odd.where_cond(&size.mul(&base.sign()?)?, &size)
}
// ANCHOR_END: whole_pow

// ANCHOR: logsumexp
/// For F32. The shift cancels out, so it may be kept finite.
fn logsumexp(x: &Tensor, dim: usize) -> Result<Tensor> {
    let shift = x.max_keepdim(dim)?.clamp(f32::MIN, f32::MAX)?.detach();
    x.broadcast_sub(&shift)?.exp()?.sum(dim)?.log()? + shift.squeeze(dim)?
}
// ANCHOR_END: logsumexp

// ANCHOR: strict_max
/// Only NaN differs from itself.
fn strict_max(x: &Tensor, dim: usize) -> Result<Tensor> {
    let max = x.max(dim)?;
    x.ne(x)?.max(dim)?.where_cond(&(&max + f64::NAN)?, &max)
}
// ANCHOR_END: strict_max

fn fix(device: &Device) -> Result<()> {
    let logits = Var::new(&[20f32, 0., -3., -200.], device)?;
    let loss = stable_bce(&logits, &Tensor::new(&[1f32, 1., 0., 1.], device)?)?;
    show("loss", &loss)?;
    show("gradient", &gradient(&loss, &logits)?)?;

    let base = Tensor::new(&[-2f32, -2., 0., 2.], device)?;
    show("square", &base.powf(2.)?)?;
    show("power", &whole_pow(&base, &Tensor::new(&[2f32, 3., 0., 3.], device)?)?)?;

    let scores = Tensor::new(&[[1., -INF], [-INF, -INF], [1., INF]], device)?;
    show("logsumexp", &logsumexp(&scores, 1)?)?;

    let rows = Tensor::new(&[[1., NAN, 3.], [NAN, 1., 3.], [1., 2., 3.]], device)?;
    show("max", &strict_max(&rows, 1)?)?;
    // ANCHOR: count
    let nans = rows.ne(&rows)?.to_dtype(DType::U32)?.sum_all()?;
    println!("NaNs: {}", nans.to_scalar::<u32>()?);
    // ANCHOR_END: count
    Ok(())
}
