//! The steps behind candle's NaNs, and where the fixes stop.

use candle_core::{DType, Device, Result, Tensor, Var, bail};
use candle_nn::loss::{binary_cross_entropy_with_logit, cross_entropy};
use candle_nn::ops::sigmoid;

const INF: f32 = f32::INFINITY;
const NAN: f32 = f32::NAN;

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "steps" => steps(&device),
        "fixes" => fixes(&device),
        other => bail!("no case named {other}"),
    }
}

fn show(key: &str, tensor: &Tensor) -> Result<()> {
    let values = tensor.flatten_all()?.to_dtype(DType::F32)?.to_vec1::<f32>()?;
    println!("{key}: {values:.4?}");
    Ok(())
}

fn gradient(result: &Tensor, of: &Var) -> Result<Tensor> {
    match result.sum_all()?.backward()?.remove(of) {
        Some(gradient) => Ok(gradient),
        None => bail!("no gradient"),
    }
}

fn steps(device: &Device) -> Result<()> {
    let tensor = |values: &[f32]| Tensor::new(values, device);
    let ends = sigmoid(&tensor(&[20., -200.])?)?;
    println!("sigmoid is 1 and 0: {}", ends.to_vec1::<f32>()? == [1., 0.]);
    let low = tensor(&[-200.])?;
    show("low, label 0", &binary_cross_entropy_with_logit(&low, &tensor(&[0.])?)?)?;
    show("low, label 1", &binary_cross_entropy_with_logit(&low, &tensor(&[1.])?)?)?;

    let logits = Var::new(&[[200f32, 0.], [200., -200.]], device)?;
    let loss = cross_entropy(&logits, &Tensor::new(&[0u32, 1], device)?)?;
    show("multi-class", &loss)?;
    show("multi-class gradient", &gradient(&loss, &logits)?)?;

    show("log", &tensor(&[-2., 0.])?.log()?)?;
    show("broadcast_pow", &tensor(&[-2., -3.])?.broadcast_pow(&tensor(&[2.])?)?)?;
    let ends = tensor(&[-INF, INF])?;
    show("infinity minus itself", &ends.sub(&ends)?)?;

    let rows = Tensor::new(&[[NAN, 1., 3.], [1., NAN, 3.], [1., 3., NAN]], device)?;
    show("max", &rows.max(1)?)
}

// The next three functions repeat those of p13_nan.rs.

/// ln(1 + e^x) - xy, where `log_sum_exp` keeps e^x in range.
fn stable_bce(logits: &Tensor, labels: &Tensor) -> Result<Tensor> {
    let softplus =
        Tensor::stack(&[&logits.zeros_like()?, logits], 0)?.log_sum_exp(0)?;
    (softplus - logits.mul(labels)?)?.mean_all()
}

/// A base of either sign, to exponents that are whole numbers.
fn whole_pow(base: &Tensor, exponent: &Tensor) -> Result<Tensor> {
    let base = exponent.eq(0f32)?.where_cond(&base.ones_like()?, base)?;
    let size = base.abs()?.pow(exponent)?;
    let odd = ((exponent / 2.)?.floor()? * 2.)?.ne(exponent)?;
    odd.where_cond(&size.mul(&base.sign()?)?, &size)
}

/// For F32. The shift cancels out, so it may be kept finite.
fn logsumexp(x: &Tensor, dim: usize) -> Result<Tensor> {
    let shift = x.max_keepdim(dim)?.clamp(f32::MIN, f32::MAX)?.detach();
    x.broadcast_sub(&shift)?.exp()?.sum(dim)?.log()? + shift.squeeze(dim)?
}

fn fixes(device: &Device) -> Result<()> {
    let tensor = |values: &[f32]| Tensor::new(values, device);
    let logits = Var::new(&[[20f32, 0., -200.], [200., -3., 1.]], device)?;
    let labels = Tensor::new(&[[0f32, 0.25, 0.], [0.9, 1., 0.5]], device)?;
    let loss = stable_bce(&logits, &labels)?;
    show("soft labels", &loss)?;
    show("soft labels gradient", &gradient(&loss, &logits)?)?;
    show("infinite logit", &stable_bce(&tensor(&[INF])?, &tensor(&[1.])?)?)?;
    for dtype in [DType::F32, DType::BF16] {
        let zeros = Tensor::zeros(4096, dtype, device)?;
        show(&format!("long batch in {dtype:?}"), &stable_bce(&zeros, &zeros)?)?;
    }

    show("root of a negative", &whole_pow(&tensor(&[-4.])?, &tensor(&[0.5])?)?)?;
    let zero = Var::new(&[0f32], device)?;
    let power = whole_pow(&zero, &tensor(&[2.])?)?;
    show("whole_pow gradient", &gradient(&power, &zero)?)?;
    show("powf gradient", &gradient(&zero.powf(0.)?, &zero)?)?;
    let zeros = Var::zeros(2, DType::F32, device)?;
    let powers = zeros.affine(1., 1e-6)?.pow(&tensor(&[0., 2.])?)?;
    show("moved base gradient", &gradient(&powers, &zeros)?)?;

    let masked = Var::new(&[-INF, -INF], device)?;
    show("masked in F16", &logsumexp(&masked.to_dtype(DType::F16)?, 0)?)?;
    show("masked in BF16", &logsumexp(&masked.to_dtype(DType::BF16)?, 0)?)?;
    show("masked gradient", &gradient(&logsumexp(&masked, 0)?, &masked)?)
}
