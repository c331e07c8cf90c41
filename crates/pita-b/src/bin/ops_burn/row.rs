//! Runs one operation on each of its inputs.
//!
//! A closure has one type, and burn's integer tensors have another than its floats. So
//! the functions here feed floats, and the macros of the same names repeat the closure
//! for integers.

use std::any::Any;

use burn::tensor::{DType, Int, IntDType, Tensor, TensorData, kind::Basic};
pub use pita_b::device;

use crate::inputs::{self, Input, Inputs, Mode};
use crate::keyed::{Tensors, line};

/// A direct call with one operand.
pub fn op<const D: usize, T: Outputs>(
    name: &str,
    inputs: Inputs<D>,
    call: impl Fn(Tensor<D>) -> T,
) {
    floats(name, false, inputs, &|[x]| call(x));
}

/// A direct call with two operands.
pub fn op2<const D: usize, T: Outputs>(
    name: &str,
    inputs: Inputs<D>,
    call: impl Fn(Tensor<D>, Tensor<D>) -> T,
) {
    floats(name, false, inputs, &|[x, y]| call(x, y));
}

/// A few calls in place of a missing one, with one operand.
pub fn workaround<const D: usize, T: Outputs>(
    name: &str,
    inputs: Inputs<D>,
    call: impl Fn(Tensor<D>) -> T,
) {
    floats(name, true, inputs, &|[x]| call(x));
}

/// A few calls in place of a missing one, with two operands.
pub fn workaround2<const D: usize, T: Outputs>(
    name: &str,
    inputs: Inputs<D>,
    call: impl Fn(Tensor<D>, Tensor<D>) -> T,
) {
    floats(name, true, inputs, &|[x, y]| call(x, y));
}

macro_rules! op {
    ($($row:tt)*) => { floats_and_ints!(false, $($row)*) };
}

macro_rules! workaround {
    ($($row:tt)*) => { floats_and_ints!(true, $($row)*) };
}

macro_rules! floats_and_ints {
    ($workaround:expr, $name:expr, $inputs:expr, |$($x:ident),+| $call:expr) => {{
        $crate::row::floats($name, $workaround, $inputs, &|[$($x),+]| $call);
        $crate::row::ints($name, $workaround, $inputs, &|[$($x),+]| $call);
    }};
}

/// Fixed weights.
pub fn wave<const D: usize>(shape: [usize; D]) -> Tensor<D> {
    tensor(shape, inputs::wave(shape.iter().product()))
}

/// Indices or class labels.
pub fn ids<const N: usize>(values: [i64; N]) -> Tensor<1, Int> {
    Tensor::from_data(values, (&device(), DType::I64))
}

pub fn floats<const D: usize, const N: usize, T: Outputs>(
    name: &str,
    workaround: bool,
    inputs: Inputs<D>,
    call: &dyn Fn([Tensor<D>; N]) -> T,
) {
    for input in inputs.of(name).iter().filter(|input| input.mode != Mode::Int) {
        let xs = std::array::from_fn(|which| operand(input, which));
        line::print(&input.key, workaround, || {
            if input.mode == Mode::Grad {
                gradients(call(xs.clone()).first(), &xs).text()
            } else {
                call(xs).text()
            }
        });
    }
}

pub fn ints<const D: usize, const N: usize, T: Tensors>(
    name: &str,
    workaround: bool,
    inputs: Inputs<D>,
    call: &dyn Fn([Tensor<D, Int>; N]) -> T,
) {
    for input in inputs.of(name).iter().filter(|input| input.mode == Mode::Int) {
        let xs = std::array::from_fn(|which| operand(input, which).cast(IntDType::I64));
        line::print(&input.key, workaround, || call(xs).text());
    }
}

fn tensor<const D: usize>(shape: [usize; D], values: Vec<f32>) -> Tensor<D> {
    Tensor::from_data(TensorData::new(values, shape), &device())
}

fn operand<const D: usize>(input: &Input, which: usize) -> Tensor<D> {
    let inputs::Operand { shape, values } = &input.operands[which];
    let shape = shape[..].try_into().expect("an input has the rank of its row's set");
    let x = tensor(shape, values.clone());
    match input.mode {
        // burn has no `contiguous`: a trip through the host stores the other order.
        Mode::View => Tensor::<D>::from_data(x.t().into_data(), &device()).t(),
        Mode::Grad => x.autodiff().require_grad(),
        Mode::Float | Mode::Int => x,
    }
}

/// The gradient of the first result with respect to each operand.
fn gradients<const D: usize>(
    first: Option<Tensor<1>>,
    xs: &[Tensor<D>],
) -> Vec<Option<Tensor<D>>> {
    let first = first.expect("only a float tensor has a gradient").cast(DType::F32);
    let [count] = first.dims();
    let grads = (first * tensor([count], inputs::upstream(count))).sum().backward();
    xs.iter().map(|x| x.grad(&grads)).collect()
}

/// Results that a gradient may flow back from.
pub trait Outputs: Tensors {
    /// The first result, flattened, if it holds floats.
    fn first(self) -> Option<Tensor<1>>;
}

impl<const D: usize, K: Basic + 'static> Outputs for Tensor<D, K> {
    fn first(self) -> Option<Tensor<1>> {
        (&self.flatten::<1>(0, -1) as &dyn Any).downcast_ref().cloned()
    }
}

impl<A: Outputs, B: Tensors> Outputs for (A, B) {
    fn first(self) -> Option<Tensor<1>> {
        self.0.first()
    }
}

impl<T: Outputs> Outputs for Vec<T> {
    fn first(self) -> Option<Tensor<1>> {
        self.into_iter().next()?.first()
    }
}
