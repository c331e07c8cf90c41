//! Labels as floats, which is how PyTorch's binary cross-entropy takes them.

use burn::nn::loss::BinaryCrossEntropyLossConfig;
use burn::tensor::{Device, Tensor};

fn main() {
    let device = Device::flex();
    let bce = BinaryCrossEntropyLossConfig::new().with_logits(true).init(&device);
    let logits = Tensor::<2>::from_floats([[2.], [-1.]], &device);
    let labels = Tensor::<1>::from_floats([1., 0.], &device);
    println!("{}", bce.forward(logits, labels));
}
