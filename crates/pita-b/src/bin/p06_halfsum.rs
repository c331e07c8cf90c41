//! Long sums in half precision, in burn.

use burn::tensor::{Device, FloatDType, Tensor};

fn sum(device: &Device) {
    // ANCHOR: sum
    for (name, dtype) in [("f16", FloatDType::F16), ("bf16", FloatDType::BF16)] {
        let ones = Tensor::<1>::ones([4096], device).cast(dtype);
        println!("{name} sum: {}", ones.clone().sum().into_scalar::<f32>());
        println!("{name} mean: {}", ones.mean().into_scalar::<f32>());
    }
    // ANCHOR_END: sum
}

fn fix(device: &Device) {
    // ANCHOR: fix
    let dtype = if device.supports_dtype(FloatDType::BF16) {
        FloatDType::BF16
    } else {
        FloatDType::F32
    };
    let ones = Tensor::<1>::ones([4096], device).cast(dtype);
    println!("type: {:?}", ones.dtype());
    println!("sum: {}", ones.sum().into_scalar::<f32>());
    // ANCHOR_END: fix
}

fn main() {
    let device = pita_b::device();
    match std::env::args().nth(1).as_deref() {
        Some("fix") => fix(&device),
        _ => sum(&device),
    }
}
