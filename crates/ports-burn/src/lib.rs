//! What the ports share.

use std::path::PathBuf;

// ANCHOR: result
/// Tokenizers and tensors have errors of their own.
pub type Result<T = ()> =
    std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
// ANCHOR_END: result

/// A model's folder, below the one that `ASRUN_DOWNLOADS` names, or else below `downloads`.
pub fn folder(model: &str) -> PathBuf {
    let downloads = std::env::var_os("ASRUN_DOWNLOADS").unwrap_or("downloads".into());
    let folder = PathBuf::from(downloads).join(model);
    if !folder.is_dir() {
        eprintln!(
            "There is no folder {}. Fetch the model with `hf download`, as the README says.",
            folder.display()
        );
        std::process::exit(2);
    }
    folder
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
