//! Transposed, broadcast and narrowed operands in candle.

use candle_core::{Device, Module, Result, Shape, Tensor, bail};
use candle_nn::Linear;

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "views" => views(&device),
        "copies" => copies(&device),
        "fix" => fix(&device),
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

fn views(device: &Device) -> Result<()> {
    // ANCHOR: views
    let batch = count((2, 2, 3), device)?.transpose(1, 2)?;
    let linear = Linear::new((count((1, 2), device)? + 1.)?, None);
    show("linear", linear.forward(&batch)?)?;

    let left = (count((1, 1, 2), device)? + 1.)?.broadcast_as((2, 1, 2))?;
    show("matmul", left.matmul(&count((2, 2, 2), device)?)?)?;

    let kernel = count((1, 2, 2), device)?.transpose(1, 2)?;
    show("conv1d", count((1, 2, 3), device)?.conv1d(&kernel, 0, 1, 1, 1)?)?;

    let rows = Tensor::new(&[[3f32, 2., 1.], [5., 9., 7.]], device)?;
    show("sort", rows.narrow(0, 1, 1)?.sort_last_dim(true)?.0)?;

    // No view in sight: both operands are contiguous.
    let (x, weight) = (count((2, 2, 2), device)?, count((2, 1, 2), device)?);
    show("conv_transpose1d", x.conv_transpose1d(&weight, 0, 0, 1, 1, 1)?)?;
    // ANCHOR_END: views
    Ok(())
}

fn copies(device: &Device) -> Result<()> {
    let rows = Tensor::new(&[[3f32, 2., 1.], [5., 9., 7.]], device)?;
    // ANCHOR: copies
    let row = rows.narrow(0, 1, 1)?;
    println!("is_contiguous: {}", row.is_contiguous());
    println!("offset: {}", row.layout().start_offset());
    println!("after contiguous: {}", row.contiguous()?.layout().start_offset());
    println!("after copy: {}", row.copy()?.layout().start_offset());
    let forced = row.force_contiguous()?;
    println!("after force_contiguous: {}", forced.layout().start_offset());
    // ANCHOR_END: copies
    Ok(())
}

fn fix(device: &Device) -> Result<()> {
    let batch = count((2, 2, 3), device)?.transpose(1, 2)?;
    let linear = Linear::new((count((1, 2), device)? + 1.)?, None);
    let left = (count((1, 1, 2), device)? + 1.)?;
    let right = count((2, 2, 2), device)?;
    let signal = count((1, 2, 3), device)?;
    let kernel = count((1, 2, 2), device)?.transpose(1, 2)?;
    let rows = Tensor::new(&[[3f32, 2., 1.], [5., 9., 7.]], device)?;
    let (x, weight) = (count((2, 2, 2), device)?, count((2, 1, 2), device)?);
    // ANCHOR: fix
    show("linear", linear.forward(&batch.contiguous()?)?)?;

    // Leave the broadcast to `broadcast_matmul`, which copies.
    show("matmul", left.broadcast_matmul(&right)?)?;

    show("conv1d", signal.conv1d(&kernel.contiguous()?, 0, 1, 1, 1)?)?;

    let row = rows.narrow(0, 1, 1)?.force_contiguous()?;
    show("sort", row.sort_last_dim(true)?.0)?;

    // The view is made inside, so pass one batch item at a time.
    let items = (0..x.dim(0)?)
        .map(|i| x.narrow(0, i, 1)?.conv_transpose1d(&weight, 0, 0, 1, 1, 1))
        .collect::<Result<Vec<_>>>()?;
    show("conv_transpose1d", Tensor::cat(&items, 0)?)?;
    // ANCHOR_END: fix
    Ok(())
}
