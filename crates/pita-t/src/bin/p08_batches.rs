//! Which tests find candle's misread views, and where the fixes stop.

use candle_core::{Device, IndexOp, Module, Result, Shape, Tensor, bail};
use candle_nn::Linear;

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "pair" => pair(&device),
        "alone" => alone(&device),
        "forced" => forced(&device),
        "variants" => variants(&device),
        other => bail!("no case named {other}"),
    }
}

/// 0, 1, 2, ... in the given shape.
fn count(shape: impl Into<Shape>, device: &Device) -> Result<Tensor> {
    let shape = shape.into();
    Tensor::arange(0f32, shape.elem_count() as f32, device)?.reshape(shape)
}

fn show(key: &str, tensor: Tensor) -> Result<()> {
    println!("{key}: {:?}", tensor.flatten_from(1)?.to_vec2::<f32>()?);
    Ok(())
}

fn linear(device: &Device) -> Result<Linear> {
    Ok(Linear::new((count((1, 2), device)? + 1.)?, None))
}

fn pair(device: &Device) -> Result<()> {
    let (batch, linear) = (count((2, 2, 3), device)?, linear(device)?);
    // ANCHOR: wrong
    let x = batch.transpose(1, 2)?;
    let y = linear.forward(&x)?;
    // ANCHOR_END: wrong
    show("wrong", y)?;
    // ANCHOR: right
    let x = batch.transpose(1, 2)?;
    let y = linear.forward(&x.contiguous()?)?;
    // ANCHOR_END: right
    show("right", y)
}

/// Runs `f` on each item as a batch of one, and joins the results.
fn each(batch: &Tensor, f: impl Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    let items = (0..batch.dim(0)?).map(|i| f(&batch.narrow(0, i, 1)?));
    Tensor::cat(&items.collect::<Result<Vec<_>>>()?, 0)
}

/// The five calls, on batches of one item.
fn alone(device: &Device) -> Result<()> {
    let linear = linear(device)?;
    let batch = count((2, 2, 3), device)?;
    show("linear", each(&batch, |x| linear.forward(&x.transpose(1, 2)?))?)?;

    let (left, x) = ((count((1, 1, 2), device)? + 1.)?, count((2, 2, 2), device)?);
    show("matmul", each(&x, |x| left.broadcast_as((1, 1, 2))?.matmul(x))?)?;

    let kernel = count((1, 2, 2), device)?.transpose(1, 2)?;
    let signal = count((1, 2, 3), device)?;
    show("conv1d", each(&signal, |x| x.conv1d(&kernel, 0, 1, 1, 1))?)?;

    // One sequence of two positions, of which the last is sorted.
    let logits = Tensor::new(&[[[3f32, 2., 1.], [5., 9., 7.]]], device)?;
    show("sort", logits.i((.., 1))?.contiguous()?.sort_last_dim(true)?.0)?;

    let weight = count((2, 1, 2), device)?;
    show("conv_transpose1d", each(&x, |x| x.conv_transpose1d(&weight, 0, 0, 1, 1, 1))?)
}

/// The five calls, with `force_contiguous` on every operand.
fn forced(device: &Device) -> Result<()> {
    let batch = count((2, 2, 3), device)?.transpose(1, 2)?.force_contiguous()?;
    show("linear", linear(device)?.forward(&batch)?)?;

    let left = (count((1, 1, 2), device)? + 1.)?.broadcast_as((2, 1, 2))?;
    let x = count((2, 2, 2), device)?.force_contiguous()?;
    show("matmul", left.force_contiguous()?.matmul(&x)?)?;

    let kernel = count((1, 2, 2), device)?.transpose(1, 2)?.force_contiguous()?;
    let signal = count((1, 2, 3), device)?.force_contiguous()?;
    show("conv1d", signal.conv1d(&kernel, 0, 1, 1, 1)?)?;

    let logits = Tensor::new(&[[[3f32, 2., 1.], [5., 9., 7.]]], device)?;
    show("sort", logits.i((.., 1))?.force_contiguous()?.sort_last_dim(true)?.0)?;

    let weight = count((2, 1, 2), device)?.force_contiguous()?;
    show("conv_transpose1d", x.conv_transpose1d(&weight, 0, 0, 1, 1, 1)?)
}

fn variants(device: &Device) -> Result<()> {
    let x = count((2, 2, 2), device)?;
    let left = (count((1, 1, 2), device)? + 1.)?.broadcast_as((2, 1, 2))?;
    show("broadcast twice", left.broadcast_matmul(&x)?)?;

    // Padding cuts one value from each end of the result.
    let (x, weight) = (count((2, 2, 4), device)?, count((2, 1, 2), device)?);
    show("padded", x.conv_transpose1d(&weight, 1, 0, 1, 1, 1)?)?;
    let whole = each(&x, |x| x.conv_transpose1d(&weight, 0, 0, 1, 1, 1))?;
    show("alone and cut", whole.narrow(2, 1, 3)?)?;

    let rows = Tensor::new(&[[3f32, 2., 1.], [5., 9., 7.]], device)?;
    for i in 0..2 {
        let order = rows.i(i)?.arg_sort_last_dim(true)?;
        println!("order of row {i}: {:?}", order.to_vec1::<u32>()?);
    }
    Ok(())
}
