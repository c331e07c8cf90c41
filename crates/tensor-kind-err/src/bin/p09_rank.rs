//! burn's `argmax` keeps the rank, so its result cannot meet a vector of labels.

use burn::tensor::{Device, Int, Tensor};

fn main() {
    let device = Device::flex();
    // ANCHOR: rank
    let logits = Tensor::<2>::from_data([[2., 0.], [1., 5.], [0., 1.]], &device);
    let labels = Tensor::<1, Int>::from_data([0, 1, 1], &device);
    let hits = logits.argmax(1).equal(labels);
    // ANCHOR_END: rank
    println!("{hits}");
}
