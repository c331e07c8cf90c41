//! This crate leaves burn's `pytorch` feature off.

use burn::store::PytorchStore;

fn main() {
    let _store = PytorchStore::from_file("net.pth");
}
