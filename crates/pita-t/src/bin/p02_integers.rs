//! Arithmetic on integers, and rounding, in candle.

use candle_core::{DType, Device, Result, Tensor, bail};

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "scale" => scale(&device),
        "round" => round(&device),
        "unsigned" => unsigned(&device),
        "lowest" => lowest(&device),
        "negate" => negate(&device),
        "fix" => fix(&device),
        other => bail!("no case named {other}"),
    }
}

fn scale(device: &Device) -> Result<()> {
    // ANCHOR: scale
    let counts = Tensor::new(&[2i64, 4, 5, 7], device)?;
    println!("times 0.5: {:?}", (&counts * 0.5)?.to_vec1::<i64>()?);
    println!("over 2.0: {:?}", (&counts / 2.0)?.to_vec1::<i64>()?);
    println!("plus 1.5: {:?}", (&counts + 1.5)?.to_vec1::<i64>()?);
    println!("mean: {}", counts.mean_all()?.to_scalar::<i64>()?);
    // ANCHOR_END: scale
    Ok(())
}

fn round(device: &Device) -> Result<()> {
    // ANCHOR: round
    let a = Tensor::new(&[-7i64, 7, 7, -6], device)?;
    let b = Tensor::new(&[2i64, 2, -2, 2], device)?;
    println!("a / b: {:?}", (a / b)?.to_vec1::<i64>()?);
    let x = Tensor::new(&[0.5f32, 1.5, 2.5, -2.5, 2.75], device)?;
    println!("rounded: {:?}", x.round()?.to_vec1::<f32>()?);
    // ANCHOR_END: round
    Ok(())
}

fn unsigned(device: &Device) -> Result<()> {
    // ANCHOR: unsigned
    let queries = Tensor::new(&[3u32, 5], device)?;
    let keys = Tensor::new(&[5u32, 3], device)?;
    println!("offsets: {:?}", (queries - keys)?.to_vec1::<u32>()?);
    // ANCHOR_END: unsigned
    Ok(())
}

fn lowest(device: &Device) -> Result<()> {
    // ANCHOR: lowest
    let quotient = Tensor::new(i64::MIN, device)? / Tensor::new(-1i64, device)?;
    println!("quotient: {}", quotient?.to_scalar::<i64>()?);
    // ANCHOR_END: lowest
    Ok(())
}

fn negate(device: &Device) -> Result<()> {
    let positions = Tensor::new(&[3i64, 5], device)?;
    println!("negated: {:?}", positions.neg()?.to_vec1::<i64>()?);
    Ok(())
}

// ANCHOR: helpers
/// PyTorch's `//` on I64, exact at any size: no float is involved.
fn floor_div(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let truncated = (a / b)?;
    let inexact = (&truncated * b)?.ne(a)?;
    let negative = a.lt(0i64)?.ne(&b.lt(0i64)?)?;
    truncated - (inexact * negative)?.to_dtype(DType::I64)?
}

/// PyTorch's `round`: a half goes to the even neighbour.
fn round_even(x: &Tensor) -> Result<Tensor> {
    let nearest = x.round()?;
    let even = ((x * 0.5)?.round()? * 2.0)?;
    let tie = (&nearest - x)?.abs()?.eq(0.5)?;
    tie.where_cond(&even, &nearest)
}
// ANCHOR_END: helpers

fn fix(device: &Device) -> Result<()> {
    let counts = Tensor::new(&[2i64, 4, 5, 7], device)?;
    let a = Tensor::new(&[-7i64, 7, 7, -6], device)?;
    let b = Tensor::new(&[2i64, 2, -2, 2], device)?;
    let x = Tensor::new(&[0.5f32, 1.5, 2.5, -2.5, 2.75], device)?;
    let queries = Tensor::new(&[3u32, 5], device)?;
    let keys = Tensor::new(&[5u32, 3], device)?;
    // ANCHOR: fix
    // Where the answer is a fraction, convert first.
    let counts = counts.to_dtype(DType::F32)?;
    println!("times 0.5: {:?}", (&counts * 0.5)?.to_vec1::<f32>()?);
    println!("mean: {}", counts.mean_all()?.to_scalar::<f32>()?);

    let quotient = floor_div(&a, &b)?;
    println!("a // b: {:?}", quotient.to_vec1::<i64>()?);
    println!("a % b: {:?}", (a - quotient * b)?.to_vec1::<i64>()?);
    println!("rounded: {:?}", round_even(&x)?.to_vec1::<f32>()?);

    // Where it may be negative, take a signed type.
    let queries = queries.to_dtype(DType::I64)?;
    let offsets = (&queries - keys.to_dtype(DType::I64)?)?;
    println!("offsets: {:?}", offsets.to_vec1::<i64>()?);
    let negated = (queries.zeros_like()? - queries)?;
    println!("negated: {:?}", negated.to_vec1::<i64>()?);
    // ANCHOR_END: fix
    Ok(())
}
