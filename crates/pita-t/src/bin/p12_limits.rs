//! Where the fixes of candle's gradients stop, and a pooling for any stride.

use candle_core::{Device, Result, Shape, Tensor, Var, bail};

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "pair" => pair(&device),
        "refused" => refused(&device),
        "pools" => pools(&device),
        "conv" => conv(&device),
        "upsample" => upsample(&device),
        other => bail!("no case named {other}"),
    }
}

/// Small whole numbers with many ties, in the given shape.
fn numbers(shape: impl Into<Shape>, device: &Device) -> Result<Tensor> {
    let shape = shape.into();
    let values = (0..shape.elem_count()).map(|i| (i * i % 11) as f32 - 7.);
    Tensor::from_iter(values, device)?.reshape(shape)
}

/// Prints the gradient of the sum of `f(x)`, or the error of the pass that fails.
fn gradient(
    key: &str,
    x: &Tensor,
    f: impl Fn(&Tensor) -> Result<Tensor>,
) -> Result<()> {
    let x = Var::from_tensor(x)?;
    match f(&x).map(|y| y.sum_all()?.backward()) {
        Err(error) => println!("{key}, forward error: {error}"),
        Ok(Err(error)) => println!("{key}, backward error: {error}"),
        Ok(Ok(grads)) => {
            let Some(grad) = grads.get(&x) else { bail!("{key} has no gradient") };
            println!("{key}: {:?}", grad.flatten_all()?.to_vec1::<f32>()?);
        }
    }
    Ok(())
}

fn max_pool2d(x: &Tensor, k: usize) -> Result<Tensor> {
    // ANCHOR: right
    let (n, c, h, w) = x.dims4()?;
    let x = x.reshape((n, c, h / k, k, w / k, k))?;
    let x = x.transpose(3, 4)?.flatten_from(4)?.contiguous()?;
    let y = x.gather(&x.argmax_keepdim(4)?, 4)?.squeeze(4)?;
    // ANCHOR_END: right
    Ok(y)
}

// ANCHOR: spread
/// Copies the windows so that they lie side by side, then pools with the function above.
fn max_pool2d_with(x: &Tensor, k: usize, stride: usize, pad: usize) -> Result<Tensor> {
    let mut x = x.contiguous()?;
    for dim in [2, 3] {
        let len = x.dim(dim)?;
        let starts = (0..=len + 2 * pad - k).step_by(stride);
        // In place of padding, repeat the edge. That changes no maximum.
        let places = starts.flat_map(|start| start..start + k);
        let places = places.map(|at| at.saturating_sub(pad).min(len - 1) as u32);
        x = x.index_select(&Tensor::from_iter(places, x.device())?, dim)?;
    }
    max_pool2d(&x, k)
}
// ANCHOR_END: spread

fn pair(device: &Device) -> Result<()> {
    let (x, k) = (Tensor::new(&[[[[1f32, 2.], [3., 4.]]]], device)?, 2);
    gradient("wrong", &x, |x| {
        // ANCHOR: wrong
        let y = x.max_pool2d(k)?;
        // ANCHOR_END: wrong
        Ok(y)
    })?;
    gradient("right", &x, |x| max_pool2d(x, k))
}

fn refused(device: &Device) -> Result<()> {
    let (even, odd) = (numbers((2, 2, 6, 6), device)?, numbers((2, 2, 5, 5), device)?);
    gradient("odd sides", &odd, |x| max_pool2d(x, 2))?;
    gradient("overlapping", &even, |x| x.max_pool2d_with_stride(3, 2))
}

fn pools(device: &Device) -> Result<()> {
    let (even, odd) = (numbers((2, 2, 6, 6), device)?, numbers((2, 2, 5, 7), device)?);
    gradient("divisible", &even, |x| max_pool2d(x, 3)?.sqr())?;
    gradient("odd sides", &odd, |x| max_pool2d_with(x, 2, 2, 0)?.sqr())?;
    gradient("overlapping", &even, |x| max_pool2d_with(x, 3, 2, 0)?.sqr())?;
    gradient("resnet", &even, |x| max_pool2d_with(x, 3, 2, 1)?.sqr())?;
    gradient("resnet, odd sides", &odd, |x| max_pool2d_with(x, 3, 2, 1)?.sqr())?;
    let pooled = max_pool2d_with(&even, 3, 2, 1)?;
    println!("resnet output: {:?}", pooled.flatten_all()?.to_vec1::<f32>()?);

    let x = Var::from_tensor(&even)?;
    let pooled = max_pool2d_with(&x, 3, 2, 1)?;
    let largest = pooled.sorted_nodes().iter().map(|t| t.elem_count()).max();
    println!("growth: {}", largest.unwrap_or(0) as f64 / x.elem_count() as f64);
    Ok(())
}

fn through_conv2d(x: &Tensor, k: &Tensor, stride: usize) -> Result<Tensor> {
    x.unsqueeze(2)?.conv2d(&k.unsqueeze(2)?, 0, stride, 1, 1)?.squeeze(2)?.sqr()
}

fn conv(device: &Device) -> Result<()> {
    let (signal, kernel) = (numbers((2, 2, 6), device)?, numbers((2, 2, 3), device)?);
    let one = numbers((1, 2, 6), device)?;
    gradient("one item, input", &one, |x| x.conv1d(&kernel, 0, 1, 1, 1)?.sqr())?;
    gradient("one item, kernel", &kernel, |k| one.conv1d(k, 0, 1, 1, 1)?.sqr())?;

    let padded =
        |x: &Tensor, k: &Tensor| through_conv2d(&x.pad_with_zeros(2, 1, 1)?, k, 1);
    gradient("padded, input", &signal, |x| padded(x, &kernel))?;
    gradient("padded, kernel", &kernel, |k| padded(&signal, k))?;
    let tall = signal.unsqueeze(2)?.conv2d(&kernel.unsqueeze(2)?, 1, 1, 1, 1)?;
    println!("height with conv2d's padding: {}", tall.dim(2)?);

    gradient("stride 2", &signal, |x| through_conv2d(x, &kernel, 2))
}

fn upsample(device: &Device) -> Result<()> {
    let image = numbers((2, 2, 2, 2), device)?;
    let both = |x: &Tensor, side: usize| {
        x.copy()?.upsample_nearest2d(side, side)?.sqr()?.sum_all()? + x.sum_all()?
    };
    gradient("doubled", &image, |x| both(x, 4))?;
    gradient("from 2 to 3", &image, |x| both(x, 3))
}
