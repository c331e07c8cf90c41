//! What every candle program of the series shares.

use candle_core::{Device, Result, bail};

/// The device that `ASRUN_DEVICE` names; the CPU when it is not set.
pub fn device() -> Result<Device> {
    match std::env::var("ASRUN_DEVICE").as_deref() {
        Ok("cpu") | Err(_) => Ok(Device::Cpu),
        Ok("cuda") => Device::new_cuda(0),
        Ok("metal") => Device::new_metal(0),
        Ok(other) => bail!("candle has no device named {other}"),
    }
}

/// The case to run: the first argument.
pub fn case() -> String {
    std::env::args().nth(1).unwrap_or_default()
}
