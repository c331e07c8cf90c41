//! Counting a mask, and dividing integers, in candle.

use candle_core::{DType, Device, Result, Tensor, bail};

const IDS: usize = 300;
const PADDING: usize = 10;

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "sum" => sum(&device),
        "accuracy" => accuracy(&device),
        "div" => div(&device),
        "fix" => fix(&device),
        other => bail!("no case named {other}"),
    }
}

/// One row of token ids that ends in padding.
fn padded_ids(device: &Device) -> Result<Tensor> {
    let mut ids = vec![7u32; IDS - PADDING];
    ids.resize(IDS, 0);
    Tensor::from_vec(ids, (1, IDS), device)
}

fn sum(device: &Device) -> Result<()> {
    // ANCHOR: sum
    let ids = padded_ids(device)?;
    println!("ids: {}", ids.elem_count());
    let mask = ids.ne(0u32)?;
    println!("mask type: {:?}", mask.dtype());
    let total = mask.sum_all()?;
    println!("total: {}", total.to_scalar::<u8>()?);
    println!("total type: {:?}", total.dtype());
    // ANCHOR_END: sum
    Ok(())
}

fn accuracy(device: &Device) -> Result<()> {
    let labels = padded_ids(device)?;
    let predictions = labels.clone();
    // ANCHOR: accuracy
    // Every prediction is right. The cast comes one step too late.
    let correct = predictions.eq(&labels)?.sum_all()?.to_dtype(DType::F32)?;
    let share = correct.to_scalar::<f32>()? / labels.elem_count() as f32;
    println!("accuracy: {share:.2}");
    // ANCHOR_END: accuracy
    Ok(())
}

fn div(device: &Device) -> Result<()> {
    // ANCHOR: div
    let hits = Tensor::new(&[(IDS - PADDING) as u32, 5], device)?;
    let counts = Tensor::new(&[2u32, 0], device)?;
    match hits.div(&counts) {
        Ok(quotient) => println!("quotient: {:?}", quotient.to_vec1::<u32>()?),
        Err(error) => println!("returned: {error}"),
    }
    // ANCHOR_END: div
    Ok(())
}

fn fix(device: &Device) -> Result<()> {
    let ids = padded_ids(device)?;
    let hits = Tensor::new(&[(IDS - PADDING) as u32, 5], device)?;
    let counts = Tensor::new(&[2u32, 0], device)?;
    // ANCHOR: fix
    // Widen first, then sum.
    let total = ids.ne(0u32)?.to_dtype(DType::I64)?.sum_all()?;
    println!("total: {}", total.to_scalar::<i64>()?);

    // Where an empty group may count as one, clamp the divisor.
    let clamped = hits.div(&counts.maximum(1u32)?)?;
    println!("clamped: {:?}", clamped.to_vec1::<u32>()?);

    // Where it is a mistake, look for it on the host.
    let zero = counts.to_vec1::<u32>()?.iter().position(|&n| n == 0);
    println!("zero divisor at: {zero:?}");
    // ANCHOR_END: fix
    Ok(())
}
