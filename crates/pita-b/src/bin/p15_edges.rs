//! Losses and gradients at the edges of their input, in burn.

use burn::nn::loss::{BinaryCrossEntropyLossConfig, GaussianNLLLossConfig, Reduction};
use burn::nn::{Linear, LinearConfig};
use burn::tensor::IndexingUpdateOp::{Add, Max};
use burn::tensor::activation::leaky_relu;
use burn::tensor::{Int, Tensor};

fn main() {
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "scatter" => scatter(group_max),
        "scatter_fix" => scatter(group_max_cured),
        "weighted" => weighted(),
        "weighted_fix" => weighted_fix(),
        "empty" => empty(Linear::forward),
        "empty_fix" => empty(forward_guarded),
        "range" => range(),
        "range_fix" => range_fix(),
        "corners" => corners(),
        "corners_fix" => corners_fix(),
        other => panic!("no case named {other}"),
    }
}

fn tensor(values: &[f32]) -> Tensor<1> {
    Tensor::from_data(values, &pita_b::device())
}

fn show(key: &str, x: Tensor<1>) {
    let rounded = x.into_data().iter::<f32>().map(round).collect::<Vec<_>>();
    println!("{key}: {rounded:?}");
}

fn round(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4
}

/// Prints the gradient of the sum of `f(x)`.
fn gradient(key: &str, x: &[f32], f: impl Fn(Tensor<1>) -> Tensor<1>) {
    let x = tensor(x).autodiff().require_grad();
    show(key, x.grad(&f(x.clone()).sum().backward()).expect("a gradient"));
}

fn scatter(pool: fn(Tensor<1>, Tensor<1, Int>, usize) -> Tensor<1>) {
    let x = [1., 3., 2., 4., 4.];
    let groups = Tensor::from_ints([0, 0, 0, 1, 1], &pita_b::device());
    show("maxima", pool(tensor(&x), groups.clone(), 2));
    gradient("gradient", &x, |x| pool(x, groups.clone(), 2));
}

// ANCHOR: scatter
fn group_max(x: Tensor<1>, groups: Tensor<1, Int>, n: usize) -> Tensor<1> {
    Tensor::full([n], f32::NEG_INFINITY, &x.device()).scatter(0, groups, x, Max)
}
// ANCHOR_END: scatter

// ANCHOR: scatter_fix
fn group_max_cured(x: Tensor<1>, groups: Tensor<1, Int>, n: usize) -> Tensor<1> {
    let zeros = Tensor::zeros([n], &x.device());
    let sum = |values| zeros.clone().scatter(0, groups.clone(), values, Add);
    let maxima = group_max(x.clone().detach(), groups.clone(), n);
    let lost = x.clone().lower(maxima.gather(0, groups.clone()));
    let winners = sum(x.ones_like().mask_fill(lost.clone(), 0));
    sum(x.mask_fill(lost, 0)) / winners.clamp_min(1)
}
// ANCHOR_END: scatter_fix

fn losses() -> Vec<Tensor<1>> {
    vec![tensor(&[1., 3.]).mean(), tensor(&[10., 30.]).mean()]
}

fn weighted() {
    // ANCHOR: weighted
    let losses = Tensor::stack::<2>(losses(), 0);
    let weighted = losses * tensor(&[1., 0.1]).unsqueeze();
    // ANCHOR_END: weighted
    println!("shape: {:?}", weighted.dims());
    show("total", weighted.sum());
}

fn weighted_fix() {
    // ANCHOR: weighted_fix
    let weighted = Tensor::cat(losses(), 0) * tensor(&[1., 0.1]);
    // ANCHOR_END: weighted_fix
    println!("shape: {:?}", weighted.dims());
    show("total", weighted.sum());
}

fn empty(forward: fn(&Linear, Tensor<3>) -> Tensor<3>) {
    // ANCHOR: empty
    let layer = LinearConfig::new(4, 3).init(&pita_b::device());
    let batch = Tensor::ones([0, 2, 4], &pita_b::device());
    println!("input: {:?}", batch.dims());
    let output = forward(&layer, batch);
    println!("shape: {:?}", output.dims());
    // A lazy backend computes nothing until the values are read.
    println!("values: {}", output.into_data().num_elements());
    // ANCHOR_END: empty
}

// ANCHOR: empty_fix
fn forward_guarded(layer: &Linear, x: Tensor<3>) -> Tensor<3> {
    match x.dims() {
        [0, rows, _] => Tensor::zeros([0, rows, layer.weight.dims()[1]], &x.device()),
        _ => layer.forward(x),
    }
}
// ANCHOR_END: empty_fix

/// The Gaussian loss of fixed predictions and targets.
fn gaussian(variance: Tensor<1>) -> Tensor<1> {
    let loss = GaussianNLLLossConfig::new().init();
    loss.forward(tensor(&[1., 1.]), tensor(&[0., 1.]), variance, Reduction::Mean)
}

fn range() {
    // ANCHOR: range
    let (raw, target) = (tensor(&[-1., 2.]), tensor(&[0., 1.]).int());
    let loss = BinaryCrossEntropyLossConfig::new().init(&raw.device());
    show("cross-entropy", loss.forward(raw.clone(), target));
    show("gaussian", gaussian(raw)); // raw as the variance
    gradient("variance gradient", &[-1., 2.], gaussian);
    // ANCHOR_END: range
}

fn range_fix() {
    let (raw, target) = (tensor(&[-1., 2.]), tensor(&[0., 1.]).int());
    // ANCHOR: range_fix
    let loss = BinaryCrossEntropyLossConfig::new().with_logits(true);
    show("cross-entropy", loss.init(&raw.device()).forward(raw.clone(), target));
    show("gaussian", gaussian(raw.exp()));
    // ANCHOR_END: range_fix
}

fn corners() {
    let x = [-1., 0., 1.];
    gradient("atan2", &x, |x| x.clone().atan2(x.square()));
    gradient("maximum", &x, |x| x.clone().max_pair(x.zeros_like()));
    gradient("minimum", &x, |x| x.clone().min_pair(x.zeros_like()));
    gradient("leaky_relu", &x, |x| leaky_relu(x, 0.1));
}

fn corners_fix() {
    // ANCHOR: corners_fix
    let atan2 = |y: Tensor<1>, x: Tensor<1>| {
        let origin = y.clone().equal_elem(0).bool_and(x.clone().equal_elem(0));
        y.atan2(x.mask_fill(origin.clone(), 1)).mask_fill(origin, 0)
    };
    // Each operand is on the left once, so a tie is shared.
    let maximum = |a: Tensor<1>, b: Tensor<1>| {
        (a.clone().max_pair(b.clone()) + b.max_pair(a)) / 2
    };
    let minimum = |a: Tensor<1>, b: Tensor<1>| -maximum(-a, -b);
    let leaky =
        |x: Tensor<1>| x.clone().mask_where(x.clone().lower_equal_elem(0), x * 0.1);
    // ANCHOR_END: corners_fix
    let x = [-1., 0., 1.];
    gradient("atan2", &x, |x| atan2(x.clone(), x.square()));
    gradient("maximum", &x, |x| maximum(x.clone(), x.zeros_like()));
    gradient("minimum", &x, |x| minimum(x.clone(), x.zeros_like()));
    gradient("leaky_relu", &x, leaky);
}
