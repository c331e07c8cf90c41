//! Which forms of candle's fused layers lose the gradient, and what the others cost.

use candle_core::{D, DType, Device, Module, Result, Tensor, Var, bail};
use candle_nn::{AdamW, LayerNorm, Optimizer, RmsNorm, VarBuilder, VarMap};
use candle_nn::{ops, rotary_emb};

const INPUT: [f32; 4] = [1., 2., 0., 3.];

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "pair" => pair(&device),
        "forms" => forms(&device),
        "train" => train(&device),
        "costs" => costs(&device),
        other => bail!("no case named {other}"),
    }
}

/// Prints the gradient of the first value of `y` with respect to `x`.
fn gradient(key: &str, y: &Tensor, x: &Var) -> Result<()> {
    match y.flatten_all()?.get(0)?.backward()?.get(x) {
        Some(grad) => println!("{key}: {:.3?}", grad.flatten_all()?.to_vec1::<f32>()?),
        None => println!("{key}: None"),
    }
    Ok(())
}

fn weight_and_bias(device: &Device) -> Result<(Tensor, Tensor)> {
    Ok((Tensor::ones(4, DType::F32, device)?, Tensor::zeros(4, DType::F32, device)?))
}

fn pair(device: &Device) -> Result<()> {
    let x = Var::new(&INPUT, device)?;
    let (weight, bias) = weight_and_bias(device)?;
    // ANCHOR: wrong
    let norm = LayerNorm::new(weight, bias, 1e-5);
    let y = norm.forward(&x)?;
    // ANCHOR_END: wrong
    gradient("wrong", &y, &x)?;
    let (weight, bias) = weight_and_bias(device)?;
    // ANCHOR: right
    let y = ops::layer_norm_slow(&x, &weight, &bias, 1e-5)?;
    // ANCHOR_END: right
    gradient("right", &y, &x)
}

fn forms(device: &Device) -> Result<()> {
    let x = Var::from_slice(&INPUT, (1, 1, 1, 4), device)?;
    let (weight, bias) = weight_and_bias(device)?;
    let vb = VarBuilder::from_varmap(&VarMap::new(), DType::F32, device);
    gradient("from builder", &candle_nn::layer_norm(4, 1e-5, vb)?.forward(&x)?, &x)?;
    let no_bias = LayerNorm::new_no_bias(weight.clone(), 1e-5);
    gradient("no bias", &no_bias.forward(&x)?, &x)?;

    let row = x.flatten_all()?;
    let view = Tensor::stack(&[&row, &row], 1)?.contiguous()?.t()?;
    println!("view is contiguous: {}", view.is_contiguous());
    let norm = LayerNorm::new(weight.clone(), bias.clone(), 1e-5);
    gradient("layer norm of a view", &norm.forward(&view)?, &x)?;
    let rms = RmsNorm::new(weight.clone(), 1e-5);
    gradient("rms norm of a view", &rms.forward(&view)?, &x)?;

    gradient("layer_norm", &ops::layer_norm(&x, &weight, &bias, 1e-5)?, &x)?;
    gradient("rms_norm", &ops::rms_norm(&x, &weight, 1e-5)?, &x)?;
    let cos = Tensor::new(&[[0.6f32; 2]], device)?;
    let sin = Tensor::new(&[[0.8f32; 2]], device)?;
    gradient("rope_i", &rotary_emb::rope_i(&x, &cos, &sin)?, &x)?;
    gradient("rope_thd", &rotary_emb::rope_thd(&x, &cos, &sin)?, &x)?;
    gradient("rope_i_slow", &rotary_emb::rope_i_slow(&x, &cos, &sin)?, &x)
}

/// One step of AdamW, with a variable before the norm, in it and after it.
fn train(device: &Device) -> Result<()> {
    for form in ["fused", "slow", "residual"] {
        let before = Var::new(&INPUT, device)?;
        let weight = Var::ones(4, DType::F32, device)?;
        let after = Var::new(&[1f32, 2., 3., 4.], device)?;
        let bias = weight.zeros_like()?;
        let norm = LayerNorm::new(weight.as_tensor().clone(), bias.clone(), 1e-5);
        let y = match form {
            "fused" => norm.forward(&before)?,
            "slow" => ops::layer_norm_slow(&before, &weight, &bias, 1e-5)?,
            _ => before.add(&norm.forward(&before)?)?,
        };
        let grads = y.mul(&after)?.sqr()?.sum_all()?.backward()?;

        let vars = [("before", &before), ("weight", &weight), ("after", &after)];
        let start = vars.map(|(_, var)| var.to_vec1::<f32>());
        AdamW::new_lr(vars.map(|(_, var)| var.clone()).to_vec(), 0.1)?.step(&grads)?;
        for ((name, var), start) in vars.into_iter().zip(start) {
            println!("{form}, {name} found: {}", grads.get(var).is_some());
            println!("{form}, {name} moved: {}", var.to_vec1::<f32>()? != start?);
        }
    }
    Ok(())
}

fn costs(device: &Device) -> Result<()> {
    let x = Var::new(&INPUT, device)?;
    let (weight, bias) = weight_and_bias(device)?;
    let slow = ops::layer_norm_slow(&x, &weight, &bias, 1e-5)?;
    println!("tensors in the graph: {}", slow.sorted_nodes().len());

    let scores = Tensor::zeros(4096, DType::BF16, device)?;
    let total = |y: Tensor| y.to_dtype(DType::F32)?.sum_all()?.to_scalar::<f32>();
    println!("scores: {}", scores.elem_count());
    println!("BF16 total: {:.2}", total(ops::softmax(&scores, D::Minus1)?)?);
    let wide = scores.to_dtype(DType::F32)?;
    println!("F32 total: {:.2}", total(ops::softmax(&wide, D::Minus1)?)?);
    Ok(())
}
