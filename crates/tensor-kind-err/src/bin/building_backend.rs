//! The traits of an older burn's backends.

use burn::prelude::*;
use burn::tensor::backend::AutodiffBackend;

fn infer<B: Backend>(_: &Device) {}

fn train<B: AutodiffBackend>(_: &Device) {}

fn main() {}
