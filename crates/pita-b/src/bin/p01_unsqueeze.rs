//! Operands of different shapes and types, in burn.

use burn::tensor::{Device, FloatDType, Int, Tensor, TensorReadError};

fn main() -> Result<(), TensorReadError> {
    let device = pita_b::device();
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "types" => types(&device),
        "scalar" => scalar(&device),
        "fix" => fix(&device),
        other => panic!("no case named {other}"),
    }
}

fn types(device: &Device) -> Result<(), TensorReadError> {
    // ANCHOR: types
    let x = Tensor::<1>::from_floats([1.0, 2.0], device);
    let double = Tensor::<1>::from_floats([0.5, 0.25], device).cast(FloatDType::F64);
    println!("mixed: {:?}", (x + double).try_into_vec_as::<f32>()?);
    // ANCHOR_END: types
    Ok(())
}

fn scalar(device: &Device) -> Result<(), TensorReadError> {
    let counts = Tensor::<1, Int>::from_ints([1, 2, 3], device);
    let enough = counts.greater_equal_elem(2.5).int();
    println!("at least 2.5: {:?}", enough.try_into_vec_as::<i32>()?);
    Ok(())
}

fn fix(device: &Device) -> Result<(), TensorReadError> {
    let x = Tensor::<2>::from_floats([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], device);
    let bias = Tensor::<1>::from_floats([10.0, 20.0, 30.0], device);
    let single = Tensor::<1>::from_floats([1.0, 2.0], device);
    let double = Tensor::<1>::from_floats([0.5, 0.25], device).cast(FloatDType::F64);
    let counts = Tensor::<1, Int>::from_ints([1, 2, 3], device);
    // ANCHOR: fix
    let shifted = x + bias.unsqueeze();
    let mixed = single.cast(FloatDType::F64) + double;
    let enough = counts.float().greater_equal_elem(2.5);
    // ANCHOR_END: fix
    let values = shifted.try_into_vec_as::<f32>()?;
    println!("x + bias: {:?}", values.chunks(3).collect::<Vec<_>>());
    println!("mixed: {:?}", mixed.try_into_vec_as::<f64>()?);
    println!("at least 2.5: {:?}", enough.int().try_into_vec_as::<i32>()?);
    Ok(())
}
