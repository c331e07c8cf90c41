//! Operands of different shapes and types, in candle.

use candle_core::{DType, Device, Result, Tensor, bail};

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "shapes" => shapes(&device),
        "types" => types(&device),
        "scalar" => scalar(&device),
        "column" => column(&device),
        "fix_shapes" => fix_shapes(&device),
        "fix_types" => fix_types(&device),
        other => bail!("no case named {other}"),
    }
}

/// Prints the result's shape, or the error.
fn show(key: &str, result: Result<Tensor>) {
    match result {
        Ok(tensor) => println!("{key}: {:?}", tensor.shape()),
        Err(error) => println!("{key}: {error}"),
    }
}

fn shapes(device: &Device) -> Result<()> {
    // ANCHOR: shapes
    let x = Tensor::new(&[[1f32, 2., 3.], [4., 5., 6.]], device)?;
    let bias = Tensor::new(&[10f32, 20., 30.], device)?;
    show("x + bias", &x + &bias);
    show("x - max", &x - x.max_all()?);
    // ANCHOR_END: shapes
    Ok(())
}

fn types(device: &Device) -> Result<()> {
    // ANCHOR: types
    let x = Tensor::new(&[1f32, 2.], device)?;
    let literal = Tensor::new(&[0.5, 0.25], device)?;
    println!("literal type: {:?}", literal.dtype());
    show("mixed", &x + &literal);
    show("masked", &x * x.gt(1f32)?);
    // ANCHOR_END: types
    Ok(())
}

fn scalar(device: &Device) -> Result<()> {
    // ANCHOR: scalar
    let counts = Tensor::new(&[1i64, 2, 3], device)?;
    println!("at least 2.5: {:?}", counts.ge(2.5)?.to_vec1::<u8>()?);
    // ANCHOR_END: scalar
    Ok(())
}

fn column(device: &Device) -> Result<()> {
    // ANCHOR: column
    let target = Tensor::new(&[1f32, 2., 3.], device)?;
    let prediction = target.unsqueeze(1)?; // perfect, but a column
    show("strict", &prediction - &target);

    let loss = prediction.broadcast_sub(&target)?.sqr()?.mean_all()?;
    println!("broadcast: {:.2}", loss.to_scalar::<f32>()?);

    let loss = (prediction.squeeze(1)? - &target)?.sqr()?.mean_all()?;
    println!("squeezed: {:.2}", loss.to_scalar::<f32>()?);
    // ANCHOR_END: column
    Ok(())
}

fn fix_shapes(device: &Device) -> Result<()> {
    let x = Tensor::new(&[[1f32, 2., 3.], [4., 5., 6.]], device)?;
    let bias = Tensor::new(&[10f32, 20., 30.], device)?;
    // ANCHOR: fix_shapes
    let shifted = x.broadcast_add(&bias)?;
    println!("x + bias: {:?}", shifted.to_vec2::<f32>()?);
    let lowered = x.broadcast_sub(&x.max_all()?)?;
    println!("x - max: {:?}", lowered.to_vec2::<f32>()?);
    // ANCHOR_END: fix_shapes
    Ok(())
}

fn fix_types(device: &Device) -> Result<()> {
    let x = Tensor::new(&[1f32, 2.], device)?;
    let counts = Tensor::new(&[1i64, 2, 3], device)?;
    // ANCHOR: fix_types
    // One suffix sets the type of the whole array.
    let literal = Tensor::new(&[0.5f32, 0.25], device)?;
    println!("mixed: {:?}", (&x + literal)?.to_vec1::<f32>()?);

    let mask = x.gt(1f32)?.to_dtype(x.dtype())?;
    println!("masked: {:?}", (&x * mask)?.to_vec1::<f32>()?);

    // The scalar follows the tensor, so convert the tensor.
    let enough = counts.to_dtype(DType::F32)?.ge(2.5)?;
    println!("at least 2.5: {:?}", enough.to_vec1::<u8>()?);
    // ANCHOR_END: fix_types
    Ok(())
}
