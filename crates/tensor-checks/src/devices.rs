//! Tensors from two devices in one operation.

use burn::tensor::{Device, Tensor};

use crate::ones;

#[expect(deprecated, reason = "NdArray is the one other backend that runs anywhere")]
fn ndarray() -> Device {
    Device::ndarray()
}

pub fn add(device: &Device) {
    // ANCHOR: mixed_add
    println!("{}", ones([2, 2], device) + ones([2, 2], &ndarray()));
    // ANCHOR_END: mixed_add
}

pub fn matmul(device: &Device) {
    // ANCHOR: mixed_matmul
    println!("{}", ones([2, 2], device).matmul(ones([2, 2], &ndarray())));
    // ANCHOR_END: mixed_matmul
}

pub fn cat(device: &Device) {
    // ANCHOR: mixed_cat
    let parts = vec![ones([2, 2], device), ones([2, 2], &ndarray())];
    println!("{}", Tensor::cat(parts, 0));
    // ANCHOR_END: mixed_cat
}

pub fn moved(device: &Device) {
    let parts = [ones([2, 2], device), ones([2, 2], &ndarray())];
    // ANCHOR: moved
    let parts = parts.into_iter().map(|part| part.to_device(device)).collect();
    println!("joined: {:?}", Tensor::cat(parts, 0).dims());
    // ANCHOR_END: moved
}

pub fn autodiff(device: &Device) {
    // ANCHOR: autodiff
    let tracking = device.clone().autodiff();
    println!("equal devices: {}", tracking == *device);
    let weight = ones([3], &tracking).require_grad();
    let plain = Tensor::<1>::from_data([1.0, 2.0, 3.0], device);
    println!("plain: {}", plain.to_data());
    let gradients = (weight.clone() * plain).sum().backward();
    println!("gradient: {}", weight.grad(&gradients).unwrap().into_data());
    // ANCHOR_END: autodiff
}

/// The default adapter under another name, which burn counts as another device.
#[cfg(any(feature = "wgpu", feature = "metal"))]
fn second_device() -> Device {
    use burn::tensor::DeviceKind;
    cfg_select! {
        feature = "metal" => Device::metal(DeviceKind::IntegratedGpu(0)),
        _ => Device::wgpu(DeviceKind::Cpu),
    }
}

#[cfg(any(feature = "wgpu", feature = "metal"))]
pub fn fusion(device: &Device) {
    // ANCHOR: fusion
    let parts = vec![ones([2, 2], device), ones([2, 2], &second_device())];
    let joined = Tensor::cat(parts, 0);
    println!("cat returned: {:?}", joined.dims());
    println!("data: {}", joined.into_data());
    // ANCHOR_END: fusion
}
