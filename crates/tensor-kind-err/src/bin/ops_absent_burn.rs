//! The calls that burn lacks: a line for each row of the operation table that is absent
//! or needs a workaround. Each must be an error of its own.

use burn::optim;
use burn::tensor::{Device, Tensor, module, ops::PadMode};

fn main() {}

fn creation(device: &Device) {
    Tensor::arange_step(0..2, 0.2, device); // "arange.float"
    Tensor::arange_step(0..1, 0.1, device); // "arange.float64"
    Tensor::<1>::linspace(1.0, 2.0, 5); // "linspace"
}

fn shape(x: Tensor<2>) {
    x.unflatten(); // "unflatten"
    x.repeat_interleave(); // "repeat_interleave"
    x.unbind(); // "unbind"
    x.rot90(); // "rot90"
    PadMode::Circular; // "pad.circular"
}

fn indexing(x: Tensor<2>) {
    x.searchsorted(); // "searchsorted"
}

fn pointwise(x: Tensor<2>, device: &Device) {
    x.floor_divide(); // "floor_divide"
    Tensor::arange(0..4, device).sqrt(); // "sqrt.int"
    x.rsqrt(); // "rsqrt"
    x.exp2(); // "exp2"
    x.expm1(); // "expm1"
    x.log2(); // "log2"
    x.log10(); // "log10"
    x.logit(); // "logit"
    x.erfinv(); // "erfinv"
    x.lgamma(); // "lgamma"
    x.round_to(1); // "round.decimals"
    x.frac(); // "frac"
    x.lerp(); // "lerp"
}

fn comparison(x: Tensor<2>) {
    x.kthvalue(); // "kthvalue"
}

fn reduction(x: Tensor<2>) {
    x.nansum(); // "nansum"
    x.aminmax(); // "aminmax"
    x.std(); // "std"
    x.quantile(); // "quantile"
    x.mode(); // "mode"
    x.unique(); // "unique"
    x.bincount(); // "bincount"
    x.log_sum_exp(1); // "logsumexp"
    x.count_nonzero(); // "count_nonzero"
    x.diff(); // "diff"
}

fn linalg(x: Tensor<2>) {
    burn::linalg::l2_norm(x, 1); // "linalg.norm"
    x.inverse(); // "linalg.inv"
    x.solve(x); // "linalg.solve"
    x.cholesky(); // "linalg.cholesky"
}

fn losses() {
    burn::nn::loss::NllLoss::new(); // "nll_loss"
}

fn conv(x: Tensor<2>) {
    module::adaptive_max_pool2d(x); // "adaptive_max_pool2d"
}

fn normalization(x: Tensor<2>) {
    burn::linalg::vector_normalize(x, 2, 1, 1e-12); // "normalize"
}

fn optimizers() {
    optim::AdaDeltaConfig::new(); // "Adadelta"
}
