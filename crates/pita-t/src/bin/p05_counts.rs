//! Where a count starts to overflow, and which types can hold it, in candle.

use candle_core::{DType, Device, Result, Tensor, bail};

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "edge" => edge(&device),
        "types" => types(&device),
        other => bail!("no case named {other}"),
    }
}

fn edge(device: &Device) -> Result<()> {
    // ANCHOR: edge
    for tokens in [255, 256] {
        let mask = Tensor::ones((1, tokens), DType::U32, device)?.ne(0u32)?;
        println!("{tokens} tokens: {:?}", mask.sum(1)?.to_vec1::<u8>()?);
    }
    // ANCHOR_END: edge
    Ok(())
}

fn types(device: &Device) -> Result<()> {
    let x = Tensor::ones(1000, DType::F32, device)?;
    let masks = [x.eq(0.)?, x.ne(0.)?, x.lt(0.)?, x.le(0.)?, x.gt(0.)?, x.ge(0.)?];
    println!("comparisons: {}", masks.each_ref().map(|m| m.dtype().as_str()).join(" "));

    let mask = x.ne(0.)?;
    println!("tokens: {}", mask.elem_count());
    for dtype in [DType::I64, DType::U32, DType::F32, DType::BF16] {
        let count = mask.to_dtype(dtype)?.sum_all()?.to_dtype(DType::F64)?;
        println!("{dtype:?} count: {}", count.to_scalar::<f64>()?);
        println!("{dtype:?} bytes: {}", dtype.size_in_bytes());
    }

    let hits = Tensor::new(&[5u32], device)?.to_dtype(DType::F32)?;
    let counts = Tensor::new(&[0u32], device)?.to_dtype(DType::F32)?;
    println!("float quotient: {:?}", hits.div(&counts)?.to_vec1::<f32>()?);
    Ok(())
}
