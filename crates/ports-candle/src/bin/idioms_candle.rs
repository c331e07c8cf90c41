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
        "indexed" => indexed(x, count)?,
        "buckets" => buckets(x)?,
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
    for (key, divisor) in [("plain", count.clone()), ("clamped", count.maximum(1.0)?)] {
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

fn buckets(x: Tensor) -> Result<()> {
    let edges = Tensor::new(&[3f32, 5., 8.], x.device())?;
    // ANCHOR: buckets
    let x = x.unsqueeze(D::Minus1)?;
    // A sum of u8 would overflow past 255 edges.
    let left = x.broadcast_gt(&edges)?.to_dtype(DType::I64)?.sum(D::Minus1)?;
    let right = x.broadcast_ge(&edges)?.to_dtype(DType::I64)?.sum(D::Minus1)?;
    // ANCHOR_END: buckets
    println!("left: {:?}", left.flatten_all()?.to_vec1::<i64>()?);
    println!("right: {:?}", right.flatten_all()?.to_vec1::<i64>()?);
    Ok(())
}
