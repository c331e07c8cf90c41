//! Long sums in half precision, in burn.

use burn::tensor::{FloatDType, Tensor};

fn main() {
    let device = pita_b::device();
    // ANCHOR: sum
    for (name, dtype) in [("f16", FloatDType::F16), ("bf16", FloatDType::BF16)] {
        let ones = Tensor::<1>::ones([4096], &device).cast(dtype);
        println!("{name} sum: {}", ones.clone().sum().into_scalar::<f32>());
        println!("{name} mean: {}", ones.mean().into_scalar::<f32>());
    }
    // ANCHOR_END: sum
}
