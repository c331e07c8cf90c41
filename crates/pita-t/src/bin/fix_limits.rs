//! A wrong call beside the right one, and where the right one stops working.

use candle_core::{D, DType, Device, Result, Tensor, bail};

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "broadcast" => broadcast(&device),
        "integers" => integers(&device),
        "input" => input(&device),
        "random" => random(&device),
        "half" => half(&device),
        other => bail!("no case named {other}"),
    }
}

/// Prints the result's shape, or the error.
fn shape(key: &str, result: Result<Tensor>) {
    match result {
        Ok(tensor) => println!("{key}: {:?}", tensor.shape()),
        Err(error) => println!("{key} error: {error}"),
    }
}

/// Prints the result's values, as F64.
fn values(key: &str, tensor: &Tensor) -> Result<()> {
    let flat = tensor.flatten_all()?.to_dtype(DType::F64)?;
    println!("{key}: {:?}", flat.to_vec1::<f64>()?);
    Ok(())
}

fn broadcast(device: &Device) -> Result<()> {
    let x = Tensor::new(&[[1f32, 2., 3.], [4., 5., 6.]], device)?;
    let bias = Tensor::new(&[10f32, 20., 30.], device)?;
    // ANCHOR: add
    let shifted = &x + &bias;
    // ANCHOR_END: add
    shape("plus", shifted);
    // ANCHOR: broadcast_add
    let shifted = x.broadcast_add(&bias)?;
    // ANCHOR_END: broadcast_add
    println!("x + bias: {:?}", shifted.to_vec2::<f32>()?);
    shape("times", &x * &bias);
    shape("over", &x / &bias);
    shape("broadcast_mul", x.broadcast_mul(&bias));
    shape("broadcast_div", x.broadcast_div(&bias));

    let per_row = Tensor::new(&[10f32, 20.], device)?;
    shape("per row", x.broadcast_add(&per_row));
    shape("as a column", x.broadcast_add(&per_row.unsqueeze(1)?));
    shape("two types", x.broadcast_add(&bias.to_dtype(DType::F64)?));
    Ok(())
}

fn integers(device: &Device) -> Result<()> {
    let counts = Tensor::new(&[2i64, 4, 5, 7], device)?;
    // ANCHOR: mean
    let mean = counts.mean_all()?;
    // ANCHOR_END: mean
    values("integer mean", &mean)?;
    // ANCHOR: float_mean
    let mean = counts.to_dtype(DType::F32)?.mean_all()?;
    // ANCHOR_END: float_mean
    values("float mean", &mean)?;
    values("mean of an axis", &counts.mean(0)?)?;
    values("times 2.5", &(&counts * 2.5)?)?;
    println!("argmax type: {:?}", counts.argmax(0)?.dtype());
    println!("comparison type: {:?}", counts.gt(4i64)?.dtype());

    let large = Tensor::new(&[(1i64 << 24) - 1, 1 << 24, (1 << 24) + 1], device)?;
    values("large", &large)?;
    values("large in F32", &large.to_dtype(DType::F32)?)?;
    Ok(())
}

fn input(device: &Device) -> Result<()> {
    let data = || vec![1f32, 2., 3., 4., 5., 6.];
    let six_values = data();
    // ANCHOR: from_vec
    let square = Tensor::from_vec(six_values, (2, 2), device);
    // ANCHOR_END: from_vec
    shape("from_vec", square);
    let six_values = data();
    // ANCHOR: reshape
    let flat = Tensor::new(six_values, device)?;
    let square = flat.reshape((2, 2));
    // ANCHOR_END: reshape
    shape("reshape", square);
    shape("from_slice", Tensor::from_slice(&data(), (2, 2), device));
    shape("short from_vec", Tensor::from_vec(data(), (2, 4), device));
    shape("short reshape", flat.reshape((2, 4)));
    shape("swapped", flat.reshape((3, 2)));

    let table = Tensor::arange(1000f32, 1256., device)?.unsqueeze(1)?;
    values("embedding", &table.embedding(&Tensor::new(&[0u8, 254, 255], device)?)?)?;
    shape("signed", table.index_select(&Tensor::new(&[-1i64], device)?, 0));
    println!("F32 steps: {}", Tensor::arange_step(0f32, 1., 0.1, device)?.elem_count());
    Ok(())
}

fn random(device: &Device) -> Result<()> {
    let draw = || {
        device.set_seed(42).ok();
        Tensor::randn(0f32, 1., 2000, device)?.to_vec1::<f32>()
    };
    println!("randn repeats: {}", draw()? == draw()?);
    Ok(())
}

fn half(device: &Device) -> Result<()> {
    let x = Tensor::ones(4096, DType::F16, device)?;
    // ANCHOR: sum
    let total = x.sum_all()?;
    // ANCHOR_END: sum
    values("in F16", &total)?;
    // ANCHOR: wide_sum
    let wide = x.to_dtype(DType::F32)?;
    let total = wide.sum_all()?.to_dtype(x.dtype())?;
    // ANCHOR_END: wide_sum
    values("in F32", &total)?;
    println!("growth: {}", wide.dtype().size_in_bytes() / x.dtype().size_in_bytes());
    values("sum of an axis", &x.sum(D::Minus1)?)?;
    let probabilities = candle_nn::ops::softmax(&x, D::Minus1)?;
    values("softmax total", &probabilities.to_dtype(DType::F32)?.sum_all()?)?;
    values("short", &Tensor::ones(100, DType::BF16, device)?.sum_all()?)?;

    let total = Tensor::ones(70_000, DType::F32, device)?.sum_all()?;
    values("large", &total)?;
    values("large as F16", &total.to_dtype(DType::F16)?)?;
    values("large as BF16", &total.to_dtype(DType::BF16)?)?;
    Ok(())
}
