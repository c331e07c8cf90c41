//! Arithmetic on integers, and rounding, in burn.

use std::error::Error;

use burn::tensor::{Device, Int, IntDType, Tensor};

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "sum" => sum(&pita_b::device()),
        "scale" => scale(&pita_b::device()),
        "fix" => fix(),
        other => panic!("no case named {other}"),
    }
}

fn sum(device: &Device) -> Result<(), Box<dyn Error>> {
    // ANCHOR: sum
    let sizes = Tensor::<1, Int>::full([3], 1_000_000_000, device);
    println!("type: {:?}", sizes.dtype());
    println!("total: {}", sizes.sum().try_into_scalar::<i64>()?);
    // ANCHOR_END: sum
    Ok(())
}

fn scale(device: &Device) -> Result<(), Box<dyn Error>> {
    let ints = |tensor: Tensor<1, Int>| tensor.try_into_vec_as::<i64>();
    let counts = Tensor::<1, Int>::from_ints([2, 4, 5, 7], device);
    println!("times 0.5: {:?}", ints(counts.clone().mul_scalar(0.5))?);
    println!("over 2.0: {:?}", ints(counts.clone().div_scalar(2.0))?);
    println!("plus 1.5: {:?}", ints(counts.clone().add_scalar(1.5))?);
    println!("mean: {}", counts.mean().try_into_scalar::<i64>()?);

    let a = Tensor::<1, Int>::from_ints([-7, 7, 7, -6], device);
    let b = Tensor::<1, Int>::from_ints([2, 2, -2, 2], device);
    println!("a / b: {:?}", ints(a.clone() / b.clone())?);
    println!("a % b: {:?}", ints(a.remainder(b))?);
    let x = Tensor::<1>::from_floats([0.5, 1.5, 2.5, -2.5, 2.75], device);
    println!("rounded: {:?}", x.round().try_into_vec_as::<f32>()?);
    Ok(())
}

fn fix() -> Result<(), Box<dyn Error>> {
    // ANCHOR: fix
    // Before the first tensor: after it, the defaults are locked.
    let mut device = pita_b::device();
    device.configure(IntDType::I64)?;

    let sizes = Tensor::<1, Int>::full([3], 1_000_000_000, &device);
    println!("total: {}", sizes.sum().try_into_scalar::<i64>()?);

    let counts = Tensor::<1, Int>::from_ints([2, 4, 5, 7], &device);
    let halves = counts.float() * 0.5;
    println!("times 0.5: {:?}", halves.try_into_vec_as::<f32>()?);
    // ANCHOR_END: fix
    Ok(())
}
