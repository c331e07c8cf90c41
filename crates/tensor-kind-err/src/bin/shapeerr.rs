//! A shape pattern of the wrong rank does not compile.

use burn::tensor::{Device, Tensor, assert_shape};

fn main() {
    // ANCHOR: rank
    let x = Tensor::<2>::ones([2, 3], &Device::flex());
    assert_shape!(x, [2, 3, 4]);
    // ANCHOR_END: rank
}
