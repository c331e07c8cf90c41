//! Code for older versions of burn, which loaded a checkpoint through a recorder.

use burn::record::{FullPrecisionSettings, Recorder};

fn main() {}
