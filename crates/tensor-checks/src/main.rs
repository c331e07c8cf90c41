//! What burn checks, and how each check fails. The first argument names the case.

mod devices;
mod reading;
mod shapes;
mod slices;

use burn::tensor::{Device, Tensor};

fn main() {
    let device = device();
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "matmul" => shapes::matmul(&device),
        "vector" => shapes::vector(&device),
        "batch" => shapes::batch(&device),
        "add" => shapes::add(&device),
        "reshape" => shapes::reshape(&device),
        "from_data" => shapes::from_data(&device),
        "sum_dim" => shapes::sum_dim(&device),
        "assert_shape" => shapes::assert(&device),
        "fix" => shapes::fix(&device),
        "mixed_add" => devices::add(&device),
        "mixed_matmul" => devices::matmul(&device),
        "mixed_cat" => devices::cat(&device),
        "moved" => devices::moved(&device),
        "autodiff" => devices::autodiff(&device),
        #[cfg(any(feature = "wgpu", feature = "metal"))]
        "fusion" => devices::fusion(&device),
        "clamp" => slices::clamp(&device),
        "slice_rank" => slices::rank(&device),
        "slice_step" => slices::step(&device),
        "slice_assign" => slices::assign(&device),
        "results" => reading::results(&device),
        "scalar" => reading::scalar(&device),
        other => refuse(&format!("case named {other:?}")),
    }
}

/// The device that `ASRUN_DEVICE` names; Flex, on the CPU, when it is not set.
fn device() -> Device {
    match std::env::var("ASRUN_DEVICE").as_deref() {
        Ok("cpu") | Err(_) => Device::flex(),
        #[cfg(feature = "wgpu")]
        Ok("lavapipe") => Device::wgpu(burn::tensor::DeviceKind::DefaultDevice),
        #[cfg(feature = "metal")]
        Ok("metal") => Device::metal(burn::tensor::DeviceKind::DefaultDevice),
        Ok(other) => refuse(&format!("device named {other:?}")),
    }
}

/// Not a panic, which most cases are expected to end in.
fn refuse(missing: &str) -> ! {
    eprintln!("this build has no {missing}");
    std::process::exit(2)
}

/// The rank follows from the shape.
fn ones<const D: usize>(shape: [usize; D], device: &Device) -> Tensor<D> {
    Tensor::ones(shape, device)
}
