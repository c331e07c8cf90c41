//! Code for older versions of burn, which loaded a checkpoint through a recorder.

use burn::record::FullPrecisionSettings;
use burn_import::pytorch::PyTorchFileRecorder;

fn main() {
    let _recorder = PyTorchFileRecorder::<FullPrecisionSettings>::default();
}
