//! Shapes that do not fit.

use burn::tensor::{Device, Tensor, assert_shape};

use crate::ones;

pub fn matmul(device: &Device) {
    // ANCHOR: matmul
    let a = Tensor::<2>::ones([2, 3], device);
    let b = Tensor::<2>::ones([2, 3], device);
    println!("{}", a.matmul(b));
    // ANCHOR_END: matmul
}

pub fn vector(device: &Device) {
    // ANCHOR: vector
    println!("{}", ones([3], device).matmul(ones([3], device)));
    // ANCHOR_END: vector
}

pub fn batch(device: &Device) {
    // ANCHOR: batch
    println!("{}", ones([2, 2, 3], device).matmul(ones([4, 3, 2], device)));
    // ANCHOR_END: batch
}

pub fn add(device: &Device) {
    // ANCHOR: add
    println!("{}", ones([2, 3], device) + ones([3, 2], device));
    // ANCHOR_END: add
}

pub fn reshape(device: &Device) {
    // ANCHOR: reshape
    println!("{}", ones([2, 3], device).reshape([4, 2]));
    // ANCHOR_END: reshape
}

pub fn from_data(device: &Device) {
    // ANCHOR: from_data
    println!("{}", Tensor::<2>::from_data([1.0, 2.0, 3.0], device));
    // ANCHOR_END: from_data
}

pub fn sum_dim(device: &Device) {
    // ANCHOR: sum_dim
    println!("{}", ones([2, 3], device).sum_dim(2));
    // ANCHOR_END: sum_dim
}

pub fn assert(device: &Device) {
    // ANCHOR: assert_shape
    let x = ones([2, 3], device);
    assert_shape!(x, [2, 99]);
    // ANCHOR_END: assert_shape
}

pub fn fix(device: &Device) {
    // ANCHOR: fix
    let (a, b) = (ones([2, 3], device), ones([2, 3], device).transpose());
    let [_, inner] = a.dims();
    assert_shape!(b, [inner, _]);
    println!("product: {:?}", a.matmul(b).dims());

    // For two vectors, PyTorch's `@` is `dot`.
    let dot = ones([3], device).dot(ones([3], device));
    println!("dot: {:?}", dot.into_scalar::<f32>());
    // ANCHOR_END: fix
}
