//! A residual connection, as PyTorch writes it.

use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor};

fn main() {
    let x = Tensor::<2>::from_floats([[1., -2.]], &Device::flex());
    let y = relu(x) + x;
    println!("{y}");
}
