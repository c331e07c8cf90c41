//! Prints candle's results as the keyed lines that `parity` compares.
//!
//! A program pulls this in with `#[path]`. In `lib.rs` it would be an input of every
//! record of the crate.
#![allow(dead_code, unused_imports)] // No program needs all of it.

use candle_core::{DType, Result, Tensor};

#[path = "../../shared/line.rs"]
mod line;
pub use line::absent;

/// One result or several.
pub trait Tensors {
    /// `None` is what `GradStore::get` gives for a tensor that the backward pass did not reach.
    fn into_vec(self) -> Vec<Option<Tensor>>;
}

impl Tensors for Tensor {
    fn into_vec(self) -> Vec<Option<Tensor>> {
        vec![Some(self)]
    }
}

impl Tensors for (Tensor, Tensor) {
    fn into_vec(self) -> Vec<Option<Tensor>> {
        vec![Some(self.0), Some(self.1)]
    }
}

impl<T: Into<Option<Tensor>>> Tensors for Vec<T> {
    fn into_vec(self) -> Vec<Option<Tensor>> {
        self.into_iter().map(T::into).collect()
    }
}

/// Prints the result of a direct call, or its error or panic.
pub fn show<T: Tensors>(key: &str, compute: impl FnOnce() -> Result<T>) {
    print(key, false, compute);
}

/// The same, marked as composed of several calls.
pub fn workaround<T: Tensors>(key: &str, compute: impl FnOnce() -> Result<T>) {
    print(key, true, compute);
}

pub fn print<T: Tensors>(
    key: &str,
    workaround: bool,
    compute: impl FnOnce() -> Result<T>,
) {
    line::print(key, workaround, || match compute().and_then(text) {
        Ok(text) => text,
        Err(error) => format!("error {}", line::telling_line(&error.to_string())),
    });
}

fn text(result: impl Tensors) -> Result<String> {
    let one = |tensor: &Option<Tensor>| {
        let Some(tensor) = tensor else { return Ok("none".into()) };
        // Not every device has f64.
        let host = tensor.to_device(&candle_core::Device::Cpu)?;
        let values = host.flatten_all()?.to_dtype(DType::F64)?.to_vec1()?;
        Ok(line::tensor(tensor.dtype().as_str(), tensor.dims(), values))
    };
    Ok(result.into_vec().iter().map(one).collect::<Result<Vec<_>>>()?.join(" ; "))
}
