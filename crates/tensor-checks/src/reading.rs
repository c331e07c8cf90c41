//! The calls that return a `Result`, and one that panics in its place.

use burn::tensor::{Device, FloatDType, Tensor};

pub fn results(device: &Device) {
    // ANCHOR: results
    let x = Tensor::<1>::from_data([1.0, 2.0, 3.0], device);
    show("try_into_scalar", x.clone().try_into_scalar::<f32>());
    show("try_to_data", x.try_to_data().map(|data| data.to_string()));
    show("try_to_vec_as", x.try_to_vec_as::<f32>());
    show("sync", device.sync());
    show("flush", device.flush());
    show("configure", device.clone().configure(FloatDType::F16));
    // ANCHOR_END: results
}

pub fn scalar(device: &Device) {
    let x = Tensor::<1>::from_data([1.0, 2.0, 3.0], device);
    // ANCHOR: scalar
    println!("{}", x.into_scalar::<f32>());
    // ANCHOR_END: scalar
}

/// Prints a call's result, and the type that its error has or would have.
fn show<T: std::fmt::Debug, E: std::fmt::Debug>(call: &str, result: Result<T, E>) {
    let path = std::any::type_name::<E>();
    println!("{call}: {result:?}");
    println!("{call} error type: {}", path.rsplit("::").next().unwrap_or(path));
}
