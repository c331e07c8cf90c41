//! Sizes and indices that do not fit, in candle.

use candle_core::{DType, Device, Result, Tensor, bail};

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "long" => long(&device),
        "short" => short(&device),
        "index" => index(&device),
        "lengths" => lengths(&device),
        "fix" => fix(&device),
        "fix_lengths" => fix_lengths(&device),
        other => bail!("no case named {other}"),
    }
}

fn long(device: &Device) -> Result<()> {
    // ANCHOR: long
    let values = vec![1f32, 2., 3., 4., 5., 6.];
    println!("values: {}", values.len());
    let square = Tensor::from_vec(values, (2, 2), device)?;
    println!("shape: {:?}", square.shape());
    println!("square: {:?}", square.to_vec2::<f32>()?);
    // ANCHOR_END: long
    Ok(())
}

fn short(device: &Device) -> Result<()> {
    // ANCHOR: short
    let square = Tensor::from_slice(&[1f32, 2., 3.], (2, 2), device)?;
    println!("shape: {:?}", square.shape());
    println!("total: {}", square.sum_all()?);
    // ANCHOR_END: short
    Ok(())
}

fn index(device: &Device) -> Result<()> {
    // ANCHOR: index
    let table = Tensor::arange(1000f32, 1256., device)?; // an entry for each byte
    let ids = Tensor::new(&[0u8, 254, 255], device)?;
    println!("selected: {:?}", table.index_select(&ids, 0)?.to_vec1::<f32>()?);

    // Two ids beyond the table.
    for (name, id) in [("too large", 256), ("minus one", -1i32 as u32)] {
        match table.index_select(&Tensor::new(&[id], device)?, 0) {
            Ok(entry) => println!("{name}: {:?}", entry.to_vec1::<f32>()?),
            Err(error) => println!("{name}: {error}"),
        }
    }
    // ANCHOR_END: index
    Ok(())
}

fn lengths(device: &Device) -> Result<()> {
    // ANCHOR: lengths
    let steps = Tensor::arange_step(0., 1., 0.1, device)?;
    println!("steps: {}", steps.elem_count());
    println!("no copies: {:?}", steps.narrow(0, 0, 3)?.repeat(0)?.shape());
    // ANCHOR_END: lengths
    Ok(())
}

fn fix(device: &Device) -> Result<()> {
    let values = vec![1f32, 2., 3., 4., 5., 6.];
    let table = Tensor::arange(1000f32, 1256., device)?;
    let ids = Tensor::new(&[0u8, 254, 255], device)?;
    // ANCHOR: fix
    // Let the data give the length. `reshape` does count.
    let flat = Tensor::new(values, device)?;
    println!("two rows: {:?}", flat.reshape((2, ()))?.to_vec2::<f32>()?);
    if let Err(error) = flat.reshape((2, 2)) {
        println!("refused: {error}");
    }

    // In a wider type, the largest byte is an index like any other.
    let selected = table.index_select(&ids.to_dtype(DType::U32)?, 0)?;
    println!("selected: {:?}", selected.to_vec1::<f32>()?);

    // Keep ids signed until they are checked: a cast would hide this one.
    if let Err(error) = u32::try_from(-1i32) {
        println!("minus one: {error}");
    }
    // ANCHOR_END: fix
    Ok(())
}

fn fix_lengths(device: &Device) -> Result<()> {
    let copies = 0;
    // ANCHOR: fix_lengths
    // Count in integers, then scale.
    let steps = (Tensor::arange(0u32, 10, device)?.to_dtype(DType::F64)? * 0.1)?;
    println!("steps: {}", steps.elem_count());
    println!("last step: {:.2}", steps.max_all()?.to_scalar::<f64>()?);

    // Cut the result to the length that was asked for.
    let repeated = steps.narrow(0, 0, 3)?.repeat(copies)?.narrow(0, 0, 3 * copies)?;
    println!("no copies: {:?}", repeated.shape());
    // ANCHOR_END: fix_lengths
    Ok(())
}
