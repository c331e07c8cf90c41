//! Gradients through normalization, softmax and a rotary embedding, in candle.

use candle_core::{D, DType, Device, Module, Result, Tensor, Var, bail};
use candle_nn::{LayerNorm, Optimizer, RmsNorm, SGD, ops, rotary_emb};

const INPUT: [f32; 4] = [1., 2., 0., 3.];

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "lost" => lost(&device),
        "step" => step(&device),
        "fix" => fix(&device),
        "find" => find(&device),
        other => bail!("no case named {other}"),
    }
}

/// Prints the gradient of the layer's first output with respect to its input.
fn gradient(
    key: &str,
    x: &Var,
    layer: impl Fn(&Tensor) -> Result<Tensor>,
) -> Result<()> {
    let grads = layer(x)?.flatten_all()?.get(0)?.backward()?;
    match grads.get(x) {
        Some(grad) => println!("{key}: {:.3?}", grad.flatten_all()?.to_vec1::<f32>()?),
        None => println!("{key}: None"),
    }
    Ok(())
}

/// One token of one head, as `rope` wants it.
fn input(device: &Device) -> Result<Var> {
    Var::from_slice(&INPUT, (1, 1, 1, 4), device)
}

fn weight_and_bias(device: &Device) -> Result<(Tensor, Tensor)> {
    Ok((Tensor::ones(4, DType::F32, device)?, Tensor::zeros(4, DType::F32, device)?))
}

fn cos_and_sin(device: &Device) -> Result<(Tensor, Tensor)> {
    Ok((Tensor::new(&[[0.6f32; 2]], device)?, Tensor::new(&[[0.8f32; 2]], device)?))
}

fn lost(device: &Device) -> Result<()> {
    let x = input(device)?;
    let (weight, bias) = weight_and_bias(device)?;
    let (cos, sin) = cos_and_sin(device)?;
    // ANCHOR: lost
    let norm = LayerNorm::new(weight.clone(), bias, 1e-5);
    let rms = RmsNorm::new(weight, 1e-5);
    gradient("layer norm", &x, |x| norm.forward(x))?;
    gradient("softmax", &x, ops::softmax_last_dim)?;
    gradient("rms norm", &x, |x| rms.forward(x))?;
    gradient("rope", &x, |x| rotary_emb::rope(x, &cos, &sin))?;
    gradient("residual", &x, |x| x + norm.forward(x)?)?;
    gradient("round", &x, Tensor::round)?;
    // ANCHOR_END: lost
    Ok(())
}

fn step(device: &Device) -> Result<()> {
    // ANCHOR: step
    let before = Var::new(&INPUT, device)?;
    let weight = Var::ones(4, DType::F32, device)?;
    let bias = Var::zeros(4, DType::F32, device)?;
    let after = Var::ones(4, DType::F32, device)?;
    let norm =
        LayerNorm::new(weight.as_tensor().clone(), bias.as_tensor().clone(), 1e-5);
    let loss = || norm.forward(&before)?.mul(&after)?.sqr()?.sum_all();

    let vars = [("before", &before), ("weight", &weight), ("after", &after)];
    let mut sgd = SGD::from_slice(&vars.map(|(_, var)| var), 0.1)?;
    let start = vars.map(|(_, var)| var.to_vec1::<f32>());
    println!("first loss: {:.2}", loss()?.to_scalar::<f32>()?);
    sgd.backward_step(&loss()?)?;
    println!("second loss: {:.2}", loss()?.to_scalar::<f32>()?);
    for ((name, var), start) in vars.into_iter().zip(start) {
        println!("{name} moved: {}", var.to_vec1::<f32>()? != start?);
    }
    // ANCHOR_END: step
    Ok(())
}

fn fix(device: &Device) -> Result<()> {
    let x = input(device)?;
    let (weight, bias) = weight_and_bias(device)?;
    let (cos, sin) = cos_and_sin(device)?;
    let rms = RmsNorm::new(weight.clone(), 1e-5);
    // ANCHOR: fix
    let norm = |x: &Tensor| ops::layer_norm_slow(x, &weight, &bias, 1e-5);
    gradient("layer norm", &x, norm)?;
    gradient("softmax", &x, |x| ops::softmax(x, D::Minus1))?;
    gradient("rms norm", &x, |x| rms.forward_diff(x))?;
    gradient("rope", &x, |x| rotary_emb::rope_slow(x, &cos, &sin))?;
    gradient("residual", &x, |x| x + norm(x)?)?;
    // ANCHOR_END: fix
    Ok(())
}

fn find(device: &Device) -> Result<()> {
    let x = input(device)?;
    // ANCHOR: find
    println!("input tracked: {}", x.track_op());
    println!("fused tracked: {}", ops::softmax_last_dim(&x)?.track_op());
    println!("plain tracked: {}", ops::softmax(&x, D::Minus1)?.track_op());
    // ANCHOR_END: find
    Ok(())
}
