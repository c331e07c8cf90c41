//! Prints burn's results as the keyed lines that `parity` compares.
//!
//! A program pulls this in with `#[path]`, so that it is an input of no other record.
#![allow(dead_code, unused_imports)] // No program needs all of it.

use burn::tensor::{DType, Tensor, TensorData, kind::Basic};

#[path = "../../shared/line.rs"]
pub mod line;
pub use line::absent;

/// One result or several, of any rank and kind.
pub trait Tensors {
    fn text(self) -> String;
}

impl Tensors for TensorData {
    fn text(self) -> String {
        let dtype = match self.dtype() {
            DType::Bool(_) => "bool",
            other => other.name(),
        };
        line::tensor(dtype, self.shape(), self.iter::<f64>().collect())
    }
}

impl<const D: usize, K: Basic> Tensors for Tensor<D, K> {
    fn text(self) -> String {
        self.into_data().text()
    }
}

impl<A: Tensors, B: Tensors> Tensors for (A, B) {
    fn text(self) -> String {
        format!("{} ; {}", self.0.text(), self.1.text())
    }
}

impl<T: Tensors> Tensors for Vec<T> {
    fn text(self) -> String {
        let texts = self.into_iter().map(T::text);
        texts.reduce(|all, text| format!("{all} ; {text}")).unwrap_or("none".into())
    }
}

/// `None` is what `grad` returns for a tensor that the backward pass did not reach.
impl<T: Tensors> Tensors for Option<T> {
    fn text(self) -> String {
        self.map_or_else(|| "none".into(), T::text)
    }
}

/// Prints the result of a direct call, or its panic.
pub fn show<T: Tensors>(key: &str, compute: impl FnOnce() -> T) {
    line::print(key, false, || compute().text());
}

/// The same, marked as composed of several calls.
pub fn workaround<T: Tensors>(key: &str, compute: impl FnOnce() -> T) {
    line::print(key, true, || compute().text());
}
