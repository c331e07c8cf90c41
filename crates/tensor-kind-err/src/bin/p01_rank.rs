//! A bias of lower rank, added as PyTorch adds it.

use burn::tensor::{Device, Tensor};

fn main() {
    let device = Device::flex();
    // ANCHOR: rank
    let x = Tensor::<2>::ones([2, 3], &device);
    let bias = Tensor::<1>::ones([3], &device);
    println!("{}", x.add(bias));
    // ANCHOR_END: rank
}
