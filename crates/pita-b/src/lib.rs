//! What every burn program of this crate shares.

use burn::tensor::Device;

/// The device that `ASRUN_DEVICE` names; Flex, on the CPU, when it is not set.
pub fn device() -> Device {
    match std::env::var("ASRUN_DEVICE").as_deref() {
        Ok("cpu") | Err(_) => Device::flex(),
        #[cfg(feature = "wgpu")]
        Ok("lavapipe") => Device::wgpu(burn::tensor::DeviceKind::DefaultDevice),
        Ok(other) => {
            // Not a panic, which the table would record as a row's result.
            eprintln!("this build has no device named {other:?}");
            std::process::exit(2)
        }
    }
}
