//! A device whose cargo feature is off.

use burn::tensor::{Device, DeviceKind};

fn main() {
    let device = Device::wgpu(DeviceKind::DefaultDevice);
    println!("{device:?}");
}
