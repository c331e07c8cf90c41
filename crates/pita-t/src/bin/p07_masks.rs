//! A mask as an index, a step on a view, and the bounds of a slice, in candle.

use candle_core::{Device, IndexOp, Result, Tensor, bail};

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "mask" => mask(&device),
        "fix" => fix(&device),
        "view" => view(&device),
        "fields" => fields(&device),
        "bounds" => bounds(&device),
        other => bail!("no case named {other}"),
    }
}

/// Prints the result's values in one row, or the error.
fn show(key: &str, result: Result<Tensor>) -> Result<()> {
    match result {
        Ok(tensor) => println!("{key}: {:?}", tensor.flatten_all()?.to_vec1::<u32>()?),
        Err(error) => println!("{key} error: {error}"),
    }
    Ok(())
}

fn mask(device: &Device) -> Result<()> {
    // ANCHOR: mask
    let row = Tensor::new(&[11u32, 12, 13, 14, 15], device)?;
    let mask = row.gt(12u32)?;
    let picked = row.i(&mask)?;
    // ANCHOR_END: mask
    println!("row: {:?}", row.to_vec1::<u32>()?);
    println!("mask: {:?}", mask.to_vec1::<u8>()?);
    println!("mask type: {:?}", mask.dtype());
    show("picked", Ok(picked))?;
    show("index_select", row.index_select(&mask, 0))?;
    show("two axes", row.unsqueeze(0)?.i(&mask.unsqueeze(0)?))
}

fn select(row: &Tensor, mask: &Tensor) -> Result<Tensor> {
    // ANCHOR: select
    let flags = mask.to_vec1::<u8>()?;
    let kept = (0..).zip(flags).filter(|p| p.1 == 1);
    let positions: Vec<u32> = kept.map(|p| p.0).collect();
    let picked = row.i(positions)?;
    // ANCHOR_END: select
    Ok(picked)
}

fn fix(device: &Device) -> Result<()> {
    let row = Tensor::new(&[11u32, 12, 13, 14, 15], device)?;
    let grid = Tensor::arange(11u32, 21, device)?.reshape((2, 5))?;
    show("picked", select(&row, &row.gt(12u32)?))?;
    show("none", select(&row, &row.gt(99u32)?))?;
    show("flattened", select(&grid.flatten_all()?, &grid.gt(12u32)?.flatten_all()?))?;
    show("short mask", select(&row, &row.i(..4)?.gt(12u32)?))?;
    show("zeroed", row.gt(12u32)?.where_cond(&row, &row.zeros_like()?))
}

fn view(device: &Device) -> Result<()> {
    let grid = Tensor::arange(11u32, 21, device)?.reshape((2, 5))?;
    // ANCHOR: view
    let view = grid.i((.., 1..))?; // two rows, without their first column
    let every_other = Tensor::new(&[0u32, 2], device)?;
    show("view", view.index_select(&every_other, 1))?;
    show("view with i", view.i((.., &every_other)))?;
    show("transposed", grid.t()?.index_select(&every_other, 0))?;
    show("contiguous", view.contiguous()?.index_select(&every_other, 1))?;
    // ANCHOR_END: view
    Ok(())
}

fn fields(device: &Device) -> Result<()> {
    // ANCHOR: fields
    let ids = Tensor::new(&[[11u32, 12, 13, 14, 15]], device)?;
    show("range", ids.i((.., 2..8)))?;
    show("after a row", ids.i((0, 2..8)))?;
    show("late start", ids.i((.., 7..)))?;
    // ANCHOR_END: fields
    Ok(())
}

fn bounds(device: &Device) -> Result<()> {
    let max_len = 8;
    for (name, end) in [("short", 16u32), ("long", 21)] {
        let ids = Tensor::arange(11, end, device)?.unsqueeze(0)?;
        // ANCHOR: unclipped
        let cut = ids.i((.., ..max_len));
        // ANCHOR_END: unclipped
        show(&format!("{name} unclipped"), cut)?;
        // ANCHOR: clipped
        let end = max_len.min(ids.dim(1)?);
        let cut = ids.i((.., ..end));
        // ANCHOR_END: clipped
        show(&format!("{name} cut"), cut)?;

        let length = ids.dim(1)?;
        let last = |k: usize| ids.i((.., length.saturating_sub(k)..));
        show(&format!("{name} window"), last(max_len))?;
        println!("{name} window of 0: {}", last(0)?.dim(1)?);
        println!("{name} from 7: {}", ids.i((.., length.min(7)..))?.dim(1)?);
    }
    Ok(())
}
