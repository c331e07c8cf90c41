//! Types with a backend as their parameter, as in an older burn.

use burn::nn::Linear;
use burn::tensor::Tensor;

// ANCHOR: old
fn run<B>(layer: &Linear<B>, x: Tensor<B, 2>) -> Tensor<B, 2> {
    layer.forward(x)
}
// ANCHOR_END: old

fn main() {}
