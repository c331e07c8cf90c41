//! Padding before ResNet's max pool, and the limits of that fix.

use candle_core::{Result, Tensor, Var, bail};

fn main() -> Result<()> {
    let device = pita_t::device()?;
    let case = pita_t::case();
    if case != "pool" {
        bail!("no case named {case}");
    }
    // Negative numbers, on an odd side and an even one.
    let numbers = (0..20).map(|step| -(step * 7 % 11 + 1) as f32).collect();
    let x = Var::from_vec(numbers, (1, 1, 5, 4), &device)?;
    let same = x.pad_with_same(2, 1, 1)?.pad_with_same(3, 1, 1)?;
    let zeros = x.pad_with_zeros(2, 1, 1)?.pad_with_zeros(3, 1, 1)?;
    let pooled = same.max_pool2d_with_stride(3, 2)?;
    show("max", &pooled)?;
    show("max, zeros", &zeros.max_pool2d_with_stride(3, 2)?)?;
    show("average", &same.avg_pool2d_with_stride(3, 2)?)?;
    if let Err(error) = pooled.sum_all()?.backward() {
        println!("backward error: {error}");
    }
    Ok(())
}

fn show(key: &str, tensor: &Tensor) -> Result<()> {
    println!("{key}: {:.4?}", tensor.flatten_all()?.to_vec1::<f32>()?);
    Ok(())
}
