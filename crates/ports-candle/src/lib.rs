//! What the ports share.

use std::path::PathBuf;

/// Tokenizers and tensors have errors of their own.
pub type Result<T = ()> =
    std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A model's folder, below the one that `ASRUN_DOWNLOADS` names, or else below `downloads`.
pub fn folder(model: &str) -> PathBuf {
    let downloads = std::env::var_os("ASRUN_DOWNLOADS").unwrap_or("downloads".into());
    PathBuf::from(downloads).join(model)
}

/// The case to run: the first argument.
pub fn case() -> String {
    std::env::args().nth(1).unwrap_or_default()
}

/// Stops if `ASRUN_DEVICE` names another device, whose name the CPU's result would then bear.
pub fn cpu_only() {
    let device = std::env::var("ASRUN_DEVICE").unwrap_or("cpu".into());
    assert!(device == "cpu", "this runs on the CPU only, not on {device}");
}
