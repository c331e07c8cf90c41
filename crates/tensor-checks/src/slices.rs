//! Slices: what is clamped, and what panics.

use burn::tensor::{Device, s};

use crate::ones;

pub fn clamp(device: &Device) {
    // ANCHOR: clamp
    let x = ones([2, 3], device);
    println!("first: {:?}", x.clone().slice([0..2, 0..5]).dims());
    println!("second: {:?}", x.slice([0..9, 7..9]).dims());
    // ANCHOR_END: clamp
}

pub fn rank(device: &Device) {
    // ANCHOR: slice_rank
    println!("{}", ones([2, 3], device).slice([0..1, 0..1, 0..1]));
    // ANCHOR_END: slice_rank
}

pub fn step(device: &Device) {
    // ANCHOR: slice_step
    println!("{}", ones([2, 3], device).slice(s![.., 0..3;0]));
    // ANCHOR_END: slice_step
}

pub fn assign(device: &Device) {
    // ANCHOR: slice_assign
    let x = ones([2, 3], device);
    println!("{}", x.slice_assign([0..2, 0..2], ones([2, 1], device)));
    // ANCHOR_END: slice_assign
}
