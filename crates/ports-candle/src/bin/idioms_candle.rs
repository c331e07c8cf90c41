//! PyTorch's assignments through a slice or a mask, and its buckets, in candle.

use candle_core::{D, DType, Device, IndexOp, Result, Tensor, Var};

fn main() -> ports_candle::Result {
    ports_candle::cpu_only();
    let x = Tensor::new(&[[2f32, 4.], [6., 8.], [3., 9.]], &Device::Cpu)?;
    let count = Tensor::new(&[[2f32], [0.], [3.]], &Device::Cpu)?;
    match ports_candle::case().as_str() {
        "slice" => slice(x)?,
        "small" => small(x)?,
        "mask" => mask(x, count)?,
        "gradient" => gradient(x, count)?,
        "fraction" => gradient(x, (count / 4.)?)?,
        "indexed" => indexed(x, count)?,
        "picked" => picked(x, count)?,
        "buckets" => buckets(x, Tensor::new(&[3f32, 5., 8.], &Device::Cpu)?)?,
        "many" => {
            let x = Tensor::new(&[[280f32, 1000., f32::NAN]], &Device::Cpu)?;
            buckets(x, Tensor::arange(0f32, 300., &Device::Cpu)?)?
        }
        other => return Err(format!("no case named {other}").into()),
    }
    Ok(())
}

fn show(key: &str, tensor: &Tensor) -> Result<()> {
    println!("{key}: {:?}", tensor.flatten_all()?.to_vec1::<f32>()?);
    Ok(())
}

fn slice(x: Tensor) -> Result<()> {
    let old = x.clone();
    // ANCHOR: slice
    let rows = x.dim(0)?;
    let ones = Tensor::ones((rows, 1), x.dtype(), x.device())?;
    let x = x.slice_assign(&[0..rows, 0..1], &ones)?;
    // ANCHOR_END: slice
    show("x", &x)?;
    show("old", &old)
}

fn small(x: Tensor) -> Result<()> {
    let scalar = Tensor::new(1f32, x.device())?;
    for (key, value) in [("scalar", scalar.clone()), ("1x1", scalar.reshape((1, 1))?)] {
        if let Err(error) = x.slice_assign(&[0..3, 0..1], &value) {
            println!("{key} error: {error}");
        }
    }
    show("broadcast", &x.slice_assign(&[0..3, 0..1], &scalar.broadcast_as((3, 1))?)?)
}

fn mask(x: Tensor, count: Tensor) -> Result<()> {
    // ANCHOR: mask
    let mask = count.gt(0.0)?.broadcast_as(x.shape())?;
    let x = mask.where_cond(&x.broadcast_div(&count)?, &x)?;
    // ANCHOR_END: mask
    show("x", &x)
}

fn gradient(x: Tensor, count: Tensor) -> Result<()> {
    let x = Var::from_tensor(&x)?;
    let mask = count.gt(0.0)?.broadcast_as(x.shape())?;
    // ANCHOR: safe
    let safe = count.gt(0.0)?.where_cond(&count, &count.ones_like()?)?;
    // ANCHOR_END: safe
    let clamped = count.maximum(1.0)?;
    for (key, divisor) in [("plain", count), ("clamped", clamped), ("safe", safe)] {
        let grads =
            mask.where_cond(&x.broadcast_div(&divisor)?, &x)?.sum_all()?.backward()?;
        show(key, grads.get(&x).expect("x has a gradient"))?;
    }
    Ok(())
}

fn indexed(x: Tensor, count: Tensor) -> Result<()> {
    // ANCHOR: indexed
    let mask = count.squeeze(D::Minus1)?.gt(0.0)?;
    let picked = x.i(&mask)?;
    // ANCHOR_END: indexed
    println!("mask: {:?}", mask.to_vec1::<u8>()?);
    println!("picked: {:?}", picked.to_vec2::<f32>()?);
    Ok(())
}

fn picked(x: Tensor, count: Tensor) -> Result<()> {
    for (key, least) in [("picked", 0.0), ("none", 9.0)] {
        let mask = count.squeeze(D::Minus1)?.gt(least)?;
        // ANCHOR: picked
        let flags = mask.to_vec1::<u8>()?;
        let rows = (0u32..).zip(flags).filter(|&(_, on)| on != 0);
        let rows = Tensor::from_iter(rows.map(|(i, _)| i), x.device())?;
        let picked = x.i(&rows)?;
        // ANCHOR_END: picked
        println!("{key}: {:?}", picked.to_vec2::<f32>()?);
    }
    Ok(())
}

fn buckets(x: Tensor, edges: Tensor) -> Result<()> {
    // ANCHOR: buckets
    let x = x.unsqueeze(D::Minus1)?;
    let left = x.broadcast_gt(&edges)?.to_dtype(DType::I64)?.sum(D::Minus1)?;
    let right = x.broadcast_ge(&edges)?.to_dtype(DType::I64)?.sum(D::Minus1)?;
    // ANCHOR_END: buckets
    println!("left: {:?}", left.flatten_all()?.to_vec1::<i64>()?);
    println!("right: {:?}", right.flatten_all()?.to_vec1::<i64>()?);
    let compared = x.broadcast_gt(&edges)?;
    println!("compared: {:?}", compared.dims());
    println!("type: {:?}", compared.dtype());
    Ok(())
}
