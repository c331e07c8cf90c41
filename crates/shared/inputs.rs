//! The inputs of the operation table. `experiments/ops/inputs.py` holds the same.

use Variant::*;

/// One way to feed an operation. Each gives a key of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    Plain,
    /// The plain values, stored with the last two axes exchanged.
    View,
    /// The plain values, some replaced by NaN, infinities and zero.
    Nan,
    /// No elements: this axis has size zero.
    Empty(usize),
    /// Zeros and repeated values.
    Ties,
    /// Finite values whose exponential overflows or underflows.
    Large,
    /// Values close together and far from zero.
    Offset,
    /// The gradient at the plain values.
    Grad,
    /// The gradient at the values of `Ties`, where many functions have a corner.
    Kink,
    Int,
}

/// A shape, the plain values of the two operands, and the variants that apply.
#[derive(Clone, Copy)]
pub struct Inputs<const D: usize> {
    shape: [usize; D],
    plain: Option<Pair>,
    pub variants: &'static [Variant],
}

type Pair = [[f32; 8]; 2];

// Halves tell the roundings apart, and mixed signs floor from truncation.
const SIGNED: Pair = [
    [-2.5, 0.7, 3.5, -1.2, 2.5, -0.3, 0.5, 1.8],
    [1.5, -2.0, 0.8, -0.5, 3.0, 0.4, -1.6, 1.1],
];
const FRACTIONS: Pair = [
    [0.1, 0.7, 0.35, 0.9, 0.25, 0.6, 0.05, 0.8],
    [0.4, 0.2, 0.3, 0.1, 0.15, 0.5, 0.25, 0.1],
];
const TIES: Pair = [
    [0.0, 1.0, 1.0, -1.0, 2.0, 0.0, 2.0, 0.0],
    [0.0, 1.0, -1.0, 2.0, 2.0, 3.0, 1.0, -2.0],
];
const LARGE: [f32; 8] = [-100.0, -20.0, 20.0, 100.0, 30.0, -1000.0, 1000.0, 90.0];
const INTS: Pair = [
    [-7.0, 2.0, 3.0, 0.0, 5.0, -1.0, 4.0, 9.0],
    [2.0, 2.0, -2.0, 3.0, 3.0, 4.0, -3.0, 1.0],
];

const fn matrix(plain: Pair, variants: &'static [Variant]) -> Inputs<2> {
    Inputs { shape: [2, 4], plain: Some(plain), variants }
}

const fn batch<const D: usize>(shape: [usize; D]) -> Inputs<D> {
    Inputs { shape, plain: None, variants: &[Plain, View, Nan, Empty(0), Grad] }
}

pub const ONCE: Inputs<2> = matrix(SIGNED, &[Plain]);
pub const ALL: Inputs<2> = matrix(SIGNED, &[Plain, View, Nan, Empty(0), Grad, Int]);
pub const FLOAT: Inputs<2> = matrix(SIGNED, &[Plain, View, Nan, Empty(0), Grad]);
/// For functions of positive numbers or of probabilities.
pub const UNIT: Inputs<2> =
    matrix(FRACTIONS, &[Plain, View, Nan, Empty(0), Grad, Kink]);
/// For calls whose other arguments fix the shape.
pub const FILLED: Inputs<2> = matrix(SIGNED, &[Plain, View, Nan, Grad, Int]);
pub const WHOLE: Inputs<2> = matrix(SIGNED, &[Plain, View, Nan, Grad]);
pub const LOGITS: Inputs<2> = matrix(SIGNED, &[Plain, View, Nan, Large, Grad, Kink]);
/// For casts to integers, where the processor decides what becomes of NaN.
pub const FINITE: Inputs<2> = matrix(SIGNED, &[Plain, View, Empty(0)]);
pub const KINKED: Inputs<2> =
    matrix(SIGNED, &[Plain, View, Nan, Empty(0), Grad, Kink, Int]);
pub const CURVE: Inputs<2> =
    matrix(SIGNED, &[Plain, View, Nan, Empty(0), Large, Grad, Kink]);
/// For results that have no gradient.
pub const DISCRETE: Inputs<2> =
    matrix(SIGNED, &[Plain, View, Nan, Empty(0), Ties, Int]);
pub const TEST: Inputs<2> = matrix(SIGNED, &[Plain, View, Nan, Empty(0), Ties]);
/// For reductions, whose hard case is an empty reduced axis.
pub const ROWS: Inputs<2> =
    matrix(SIGNED, &[Plain, View, Nan, Empty(1), Grad, Kink, Int]);
pub const RANKS: Inputs<2> = matrix(SIGNED, &[Plain, View, Nan, Empty(1), Ties, Int]);
pub const STATS: Inputs<2> = matrix(SIGNED, &[Plain, View, Nan, Empty(1), Large, Grad]);
pub const NORM: Inputs<2> = matrix(SIGNED, &[Plain, View, Nan, Empty(0), Offset, Grad]);
pub const STEP: Inputs<2> = matrix(SIGNED, &[Plain, Nan, Ties]);
pub const SEQUENCE: Inputs<3> = batch([2, 2, 4]);
/// No empty batch: burn's `matmul` broadcasts it to one matrix and reads through a
/// dangling pointer, which ends the process and cannot be caught.
pub const BATCH: Inputs<3> = Inputs { variants: WHOLE.variants, ..SEQUENCE };
pub const IMAGE: Inputs<4> = batch([1, 2, 4, 4]);
pub const CHANNELS: Inputs<4> = batch([1, 4, 2, 2]);
#[allow(dead_code)] // candle has no operation on volumes.
pub const VOLUME: Inputs<5> = batch([1, 1, 2, 3, 3]);

/// Values in [-2.25, 2.25], none of them zero, that repeat only after 37.
pub fn wave(count: usize, start: usize) -> Vec<f32> {
    (start..start + count).map(|i| ((i * 14 % 37) as f32 - 17.5) / 8.0).collect()
}

/// The gradient that flows into a result. All ones would hide a wrong order.
pub fn upstream(count: usize) -> Vec<f32> {
    (0..count).map(|i| (i % 5 + 2) as f32 / 4.0).collect()
}

impl Variant {
    pub fn key(self, name: &str) -> String {
        let word = match self {
            Plain => return name.into(),
            View => "view",
            Nan => "nan",
            Empty(_) => "empty",
            Ties => "ties",
            Large => "large",
            Offset => "offset",
            Grad => "grad",
            Kink => "kink",
            Int => "int",
        };
        format!("{name}@{word}")
    }

    pub fn is_gradient(self) -> bool {
        matches!(self, Grad | Kink)
    }
}

impl<const D: usize> Inputs<D> {
    /// The shape and values of the first operand (0) or the second (1).
    pub fn operand(&self, variant: Variant, which: usize) -> ([usize; D], Vec<f32>) {
        let mut shape = self.shape;
        if let Empty(axis) = variant {
            shape[axis] = 0;
        }
        let count = shape.iter().product();
        let mut values = match (variant, self.plain) {
            (Ties | Kink, _) => TIES[which].to_vec(),
            (Int, _) => INTS[which].to_vec(),
            (Large, _) if which == 0 => LARGE.to_vec(),
            (_, Some(plain)) => plain[which][..count].to_vec(),
            (_, None) => wave(count, 5 * which),
        };
        match (variant, which) {
            (Nan, 0) => {
                values[1] = f32::NAN;
                values[4..7].copy_from_slice(&[f32::INFINITY, f32::NEG_INFINITY, 0.0]);
            }
            (Nan, _) => {
                (values[2], values[4], values[7]) = (f32::NAN, f32::INFINITY, 0.0)
            }
            // Multiples of 1/8, so that the true mean is exact in f32.
            (Offset, 0) => {
                values.iter_mut().for_each(|v| *v = 4096.0 + (*v * 2.0).floor() / 8.0)
            }
            _ => {}
        }
        (shape, values)
    }
}
