//! Runs one operation on each of its inputs.

use std::sync::LazyLock;

use candle_core::{DType, Device, Result, Shape, Tensor, Var};

use crate::inputs::{self, Input, Inputs, Mode, Operand};
use crate::keyed::{self, Tensors};
use crate::restart;

/// The device that `ASRUN_DEVICE` names. Tensors mix only if they share this one.
pub fn device() -> &'static Device {
    static DEVICE: LazyLock<Device> =
        LazyLock::new(|| pita_t::device().expect("the device is there"));
    &DEVICE
}

/// A direct call with one operand.
pub fn op<const D: usize, T: Tensors>(
    name: &str,
    inputs: Inputs<D>,
    call: impl Fn(&Tensor) -> Result<T>,
) {
    row(name, false, inputs, &|[x]| call(x).map(T::into_vec));
}

/// A direct call with two operands.
pub fn op2<const D: usize, T: Tensors>(
    name: &str,
    inputs: Inputs<D>,
    call: impl Fn(&Tensor, &Tensor) -> Result<T>,
) {
    row(name, false, inputs, &|[x, y]| call(x, y).map(T::into_vec));
}

/// A few calls in place of a missing one, with one operand.
pub fn workaround<const D: usize, T: Tensors>(
    name: &str,
    inputs: Inputs<D>,
    call: impl Fn(&Tensor) -> Result<T>,
) {
    row(name, true, inputs, &|[x]| call(x).map(T::into_vec));
}

/// A few calls in place of a missing one, with two operands.
pub fn workaround2<const D: usize, T: Tensors>(
    name: &str,
    inputs: Inputs<D>,
    call: impl Fn(&Tensor, &Tensor) -> Result<T>,
) {
    row(name, true, inputs, &|[x, y]| call(x, y).map(T::into_vec));
}

/// No such call, and no short workaround.
pub fn absent(name: &str) {
    restart::line(|| keyed::absent(name), || false);
}

/// Fixed weights.
pub fn wave(shape: impl Into<Shape>) -> Result<Tensor> {
    let shape = shape.into();
    Tensor::from_vec(inputs::wave(shape.elem_count()), shape, device())
}

/// Indices or class labels.
pub fn ids<const N: usize>(values: [u32; N]) -> Result<Tensor> {
    Tensor::new(&values, device())
}

type Call<'a, const N: usize> = &'a dyn Fn(&[Tensor; N]) -> Result<Vec<Option<Tensor>>>;

fn row<const D: usize, const N: usize>(
    name: &str,
    workaround: bool,
    inputs: Inputs<D>,
    call: Call<N>,
) {
    for Input { key, mode, operands } in inputs.of(name) {
        let compute = || {
            let xs = std::array::from_fn(|which| {
                operand(&operands[which], mode).expect("the table's inputs are valid")
            });
            let results =
                if mode == Mode::Grad { gradients(call, &xs) } else { call(&xs) }?;
            // A GPU reports a failure only later, when it would be the next key's.
            device().synchronize()?;
            Ok(results)
        };
        restart::line(
            || keyed::print(&key, workaround, compute),
            || device().synchronize().is_err(),
        );
    }
}

fn operand(Operand { shape, values }: &Operand, mode: Mode) -> Result<Tensor> {
    let x = Tensor::from_slice(values, shape.as_slice(), device())?;
    match mode {
        Mode::Float => Ok(x),
        Mode::Int => x.to_dtype(DType::I64),
        Mode::View => x.t()?.contiguous()?.t(),
        Mode::Grad => Ok(Var::from_tensor(&x)?.into_inner()),
    }
}

/// The gradient of the first result with respect to each operand.
fn gradients<const N: usize>(
    call: Call<N>,
    xs: &[Tensor; N],
) -> Result<Vec<Option<Tensor>>> {
    let first = call(xs)?.remove(0).expect("a call gives tensors");
    let upstream = inputs::upstream(first.elem_count());
    let upstream = Tensor::from_vec(upstream, first.shape(), device())?;
    let grads = first.mul(&upstream.to_dtype(first.dtype())?)?.sum_all()?.backward()?;
    Ok(xs.iter().map(|x| grads.get(x).cloned()).collect())
}
