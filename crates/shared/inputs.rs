//! Reads the inputs of the operation table from `inputs.txt`, which describes its form.

use std::cell::RefCell;
use std::sync::LazyLock;

/// A set of inputs of rank `D`, by its name in the file.
#[derive(Clone, Copy)]
pub struct Inputs<const D: usize>(&'static str);

macro_rules! sets {
    ($rank:literal: $($name:ident)+) => {
        $(
            #[allow(dead_code)] // candle has no operation on volumes.
            pub const $name: Inputs<$rank> = Inputs(stringify!($name));
        )+
    };
}

sets!(2: ONCE ALL FLOAT UNIT FILLED WHOLE LOGITS FINITE KINKED CURVE DISCRETE TEST);
sets!(2: ROWS RANKS STATS NORM STEP PLAIN SQUARE);
sets!(3: SEQUENCE BATCH);
sets!(4: IMAGE HEADS CHANNELS);
sets!(5: VOLUME);

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Float,
    Int,
    View,
    Grad,
}

/// One way to feed an operation. Each gives a key of its own.
pub struct Input {
    pub key: String,
    pub mode: Mode,
    pub operands: Vec<Operand>,
}

pub struct Operand {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

static FILE: LazyLock<String> =
    LazyLock::new(|| include_str!("inputs.txt").replace("\n ", " "));

thread_local! {
    /// While it is set, this line stands in for all the inputs of the file.
    static ASKED: RefCell<Option<String>> = const { RefCell::new(None) };
}

impl<const D: usize> Inputs<D> {
    /// The set's inputs and the row's own.
    pub fn of(self, row: &str) -> Vec<Input> {
        let asked = ASKED.with_borrow(Clone::clone);
        let lines = asked.as_deref().unwrap_or_else(|| &FILE).lines();
        lines
            .filter_map(|line| line.split_once('@'))
            .filter(|&(owner, _)| owner == self.0 || owner == row)
            .map(|(_, text)| {
                input(row, text).expect("an input is `NAME: MODE OPERANDS`")
            })
            .collect()
    }
}

/// For `make explore`: runs each line `GROUP ROW@INPUT: MODE OPERANDS` of stdin, and
/// ends each answer with an empty line.
pub fn serve(rows: fn(&str)) {
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let (group, input) = line.split_once(' ').expect("a group comes first");
        ASKED.set(Some(input.into()));
        rows(group);
        println!();
    }
}

/// Fixed weights.
pub fn wave(count: usize) -> Vec<f32> {
    repeated("wave", count)
}

/// The gradient that flows into a result.
pub fn upstream(count: usize) -> Vec<f32> {
    repeated("upstream", count)
}

fn repeated(name: &str, count: usize) -> Vec<f32> {
    let operands = operands(name).expect("the file defines it");
    operands[0].values.iter().copied().cycle().take(count).collect()
}

fn input(row: &str, text: &str) -> Option<Input> {
    let (name, text) = text.split_once(": ")?;
    let (mode, text) = text.split_once(' ')?;
    let mode = match mode {
        "float" => Mode::Float,
        "int" => Mode::Int,
        "view" => Mode::View,
        "grad" => Mode::Grad,
        _ => return None,
    };
    let key = if name == "plain" { row.into() } else { format!("{row}@{name}") };
    Some(Input { key, mode, operands: operands(text.trim())? })
}

fn operands(text: &str) -> Option<Vec<Operand>> {
    let named = || FILE.lines().find_map(|l| l.strip_prefix(text)?.strip_prefix(" = "));
    let written = if text.starts_with('[') { text } else { named()? };
    let operand = |text: &str| {
        let (shape, values) = text.split_once(']')?;
        // Through f64, as in Python: rounding twice can give another f32.
        let values = numbers::<f64>(values)?.into_iter().map(|v| v as f32).collect();
        Some(Operand { shape: numbers(shape)?, values })
    };
    written.split(';').map(operand).collect()
}

fn numbers<T: std::str::FromStr>(text: &str) -> Option<Vec<T>> {
    let words = text.split(['[', ']', ',', ' ', '\r']).filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok()).collect()
}
