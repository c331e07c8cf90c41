//! Gradients of pooling, convolution and scattering, and at corners and ties, in candle.

use candle_core::{D, Device, Result, Tensor, Var, bail};

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "corners" => corners(&device),
        "fix" => fix(&device),
        "conv" => conv(&device),
        "scatter" => scatter(&device),
        "upsample" => upsample(&device),
        "find" => find(&device),
        other => bail!("no case named {other}"),
    }
}

/// Prints the gradient of the sum of `f(x)`.
fn gradient(
    key: &str,
    x: &Tensor,
    f: impl Fn(&Tensor) -> Result<Tensor>,
) -> Result<()> {
    let x = Var::from_tensor(x)?;
    let grads = f(&x)?.sum_all()?.backward()?;
    let Some(grad) = grads.get(&x) else { bail!("{key} has no gradient") };
    println!("{key}: {:?}", grad.flatten_all()?.to_vec1::<f32>()?);
    Ok(())
}

fn corners(device: &Device) -> Result<()> {
    let tensor = |values: &[f32]| Tensor::new(values, device);
    // ANCHOR: corners
    let pool = |x: &Tensor| x.reshape((1, 1, 2, 2))?.max_pool2d(2);
    gradient("pool", &tensor(&[1., 2., 3., 4.])?, pool)?;
    gradient("tied pool", &tensor(&[4., 4., 4., 4.])?, pool)?;
    gradient("relu", &tensor(&[-1., 0., 1.])?, Tensor::relu)?;
    gradient("abs", &tensor(&[-1., 0., 1.])?, Tensor::abs)?;
    gradient("clamp", &tensor(&[-1., 0., 1.])?, |x| x.clamp(-1f32, 1f32))?;
    gradient("max", &tensor(&[3., 1., 3.])?, |x| x.max(0))?;
    // ANCHOR_END: corners
    Ok(())
}

// ANCHOR: cures
/// Gathers one maximum from each `k` by `k` window. `k` must divide both sides.
fn max_pool2d(x: &Tensor, k: usize) -> Result<Tensor> {
    let (n, c, h, w) = x.dims4()?;
    let windows = x.reshape((n, c, h / k, k, w / k, k))?.transpose(3, 4)?;
    let windows = windows.flatten_from(4)?.contiguous()?;
    windows.gather(&windows.argmax_keepdim(4)?, 4)?.squeeze(4)
}

fn relu(x: &Tensor) -> Result<Tensor> {
    x.le(0f32)?.where_cond(&x.zeros_like()?, x)
}

fn abs(x: &Tensor) -> Result<Tensor> {
    x * x.sign()?
}

fn clamp(x: &Tensor, low: f32, high: f32) -> Result<Tensor> {
    (x.gt(low)? * x.lt(high)?)?.where_cond(x, &x.clamp(low, high)?.detach())
}

/// The mean of the tied maxima along the last axis, so that they share the gradient.
fn amax(x: &Tensor) -> Result<Tensor> {
    let tied = x.broadcast_eq(&x.max_keepdim(D::Minus1)?.detach())?;
    let total = tied.where_cond(x, &x.zeros_like()?)?.sum(D::Minus1)?;
    total / tied.to_dtype(x.dtype())?.sum(D::Minus1)?.detach()
}
// ANCHOR_END: cures

fn fix(device: &Device) -> Result<()> {
    let tensor = |values: &[f32]| Tensor::new(values, device);
    let pool = |x: &Tensor| max_pool2d(&x.reshape((1, 1, 2, 2))?, 2);
    gradient("pool", &tensor(&[1., 2., 3., 4.])?, pool)?;
    gradient("tied pool", &tensor(&[4., 4., 4., 4.])?, pool)?;
    gradient("relu", &tensor(&[-1., 0., 1.])?, relu)?;
    gradient("abs", &tensor(&[-1., 0., 1.])?, abs)?;
    gradient("clamp", &tensor(&[-1., 0., 1.])?, |x| clamp(x, -1., 1.))?;
    gradient("max", &tensor(&[3., 1., 3.])?, amax)?;
    let pixels = (0..16).map(|i| (i * 7 % 16) as f32);
    let image = Tensor::from_iter(pixels, device)?.reshape((1, 1, 4, 4))?;
    gradient("four windows", &image, |x| max_pool2d(x, 2)?.sqr())
}

fn conv(device: &Device) -> Result<()> {
    let signal = Tensor::arange(0f32, 12., device)?.reshape((2, 2, 3))?;
    let kernel =
        Tensor::new(&[[[1f32, 0.], [-1., 2.]], [[0., 1.], [1., -1.]]], device)?;
    // ANCHOR: conv
    let conv = |x: &Tensor, k: &Tensor| x.conv1d(k, 0, 1, 1, 1)?.sqr();
    gradient("conv1d input", &signal, |x| conv(x, &kernel))?;
    gradient("conv1d kernel", &kernel, |k| conv(&signal, k))?;

    // The same convolution, on an image that is one pixel high.
    let cured = |x: &Tensor, k: &Tensor| {
        x.unsqueeze(2)?.conv2d(&k.unsqueeze(2)?, 0, 1, 1, 1)?.squeeze(2)?.sqr()
    };
    gradient("conv1d input cured", &signal, |x| cured(x, &kernel))?;
    gradient("conv1d kernel cured", &kernel, |k| cured(&signal, k))?;
    // ANCHOR_END: conv
    Ok(())
}

fn scatter(device: &Device) -> Result<()> {
    let ones = Tensor::new(&[1f32; 3], device)?;
    let (zeros, places) = (ones.zeros_like()?, Tensor::new(&[0u32, 0, 1], device)?);
    // ANCHOR: scatter
    gradient("scatter", &ones, |x| x.scatter(&places, &ones, 0))?;
    gradient("scatter_add", &ones, |x| x.scatter_add(&places, &ones, 0))?;

    let kept = ones.scatter(&places, &zeros, 0)?;
    gradient("scatter cured", &ones, |x| (x * &kept)?.scatter(&places, &ones, 0))?;
    gradient("scatter_add cured", &ones, |x| {
        x + zeros.scatter_add(&places, &ones, 0)?
    })?;
    // ANCHOR_END: scatter
    Ok(())
}

fn upsample(device: &Device) -> Result<()> {
    let pixel = Tensor::new(&[[[[1f32]]]], device)?;
    // ANCHOR: upsample
    let up = |x: &Tensor| x.upsample_nearest2d(2, 2)?.sum_all();
    gradient("upsample", &pixel, |x| up(x)? + x.sum_all()?)?;
    // A copy has no other use whose gradient could be overwritten.
    gradient("upsample cured", &pixel, |x| up(&x.copy()?)? + x.sum_all()?)?;
    // ANCHOR_END: upsample
    Ok(())
}

fn find(device: &Device) -> Result<()> {
    // ANCHOR: find
    let x = Tensor::new(&[[[[1f32, 2.], [3., 4.]]]], device)?;
    let nudge = Tensor::new(&[[[[0f32, 0.], [0., 0.125]]]], device)?;
    let f = |x: Tensor| x.max_pool2d(2)?.sum_all()?.to_scalar::<f32>();
    println!("slope: {}", (f((&x + &nudge)?)? - f((&x - &nudge)?)?) / 0.25);
    gradient("backward", &x, |x| x.max_pool2d(2))?;
    // ANCHOR_END: find
    Ok(())
}
