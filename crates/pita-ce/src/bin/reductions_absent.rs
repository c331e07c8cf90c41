//! The reductions that candle has no method for. Each line is an error of its own.

use candle_core::Tensor;

fn main() {}

fn missing(x: &Tensor) {
    x.aminmax(1); // "aminmax"
    let (values, indices) = x.max(1).unwrap(); // "max/min"
    x.dist(x); // "dist"
    x.median(1); // "median"
    x.mode(1); // "mode"
    x.prod(1); // "prod"
    x.std(1); // "std"
    x.std_mean(1); // "std_mean"
    x.unique(); // "unique"
    x.var_mean(1); // "var_mean"
}

fn negative_axis(x: &Tensor) {
    x.sum(-1isize);
}

fn negative_literal(x: &Tensor) {
    x.sum(-1);
}

fn whole_variance(x: &Tensor) {
    x.var();
    x.var_all();
}

fn deviation(x: &Tensor) -> candle_core::Result<Tensor> {
    // ANCHOR: deviation
    let std = x.std(1)?;
    // ANCHOR_END: deviation
    Ok(std)
}
