//! Slicing past the end, from the end and with a step, in candle.

use candle_core::{IndexOp, Result, Tensor, bail};

const MAX_LENGTH: usize = 8;

fn main() -> Result<()> {
    let device = pita_t::device()?;
    let ids = Tensor::new(&[[11u32, 12, 13, 14, 15]], &device)?;
    let logits = Tensor::arange(0u32, 30, &device)?.reshape((1, 5, 6))?;
    match pita_t::case().as_str() {
        "cut" => cut(&ids),
        "window" => window(&ids),
        "fix" => fix(&ids, &logits),
        other => bail!("no case named {other}"),
    }
}

fn show(key: &str, result: Result<Tensor>) -> Result<()> {
    match result {
        Ok(tensor) => println!("{key}: {:?}", tensor.to_vec2::<u32>()?),
        Err(error) => println!("{key}: {error}"),
    }
    Ok(())
}

fn cut(ids: &Tensor) -> Result<()> {
    // ANCHOR: cut
    println!("length: {}", ids.dim(1)?);
    println!("max length: {MAX_LENGTH}");
    show("index", ids.i((.., ..MAX_LENGTH)))?;
    show("narrow", ids.narrow(1, 0, MAX_LENGTH))?;
    show("narrow inside", ids.narrow(1, 3, 4))?;
    // ANCHOR_END: cut
    Ok(())
}

fn window(ids: &Tensor) -> Result<()> {
    // ANCHOR: window
    let start = ids.dim(1)? - MAX_LENGTH;
    println!("start: {start}");
    show("window", ids.i((.., start..)))?;
    // ANCHOR_END: window
    Ok(())
}

fn fix(ids: &Tensor, logits: &Tensor) -> Result<()> {
    // ANCHOR: fix
    let length = ids.dim(1)?;
    show("cut", ids.i((.., ..MAX_LENGTH.min(length))))?;
    show("last", logits.i((.., logits.dim(1)? - 1)))?;
    show("window", ids.i((.., length.saturating_sub(MAX_LENGTH)..)))?;

    let every_other = Tensor::arange_step(0, length as u32, 2, ids.device())?;
    show("step", ids.index_select(&every_other, 1))?;

    // A mask decides the result's size, so it has to come to the host.
    let row = ids.i(0)?;
    let mask = row.gt(12u32)?.to_vec1::<u8>()?;
    let kept: Vec<u32> =
        (0..length as u32).filter(|&i| mask[i as usize] == 1).collect();
    let kept = Tensor::new(kept, ids.device())?;
    println!("masked: {:?}", row.index_select(&kept, 0)?.to_vec1::<u32>()?);
    // ANCHOR_END: fix
    Ok(())
}
