//! The calls that candle lacks: a line for each row of the operation table that is absent
//! or needs a workaround. Each must be an error of its own.

use candle_core::{DType, IndexOp, Tensor};
use candle_nn::{Optimizer, SGD, loss, ops};

fn main() {}

fn creation(x: &Tensor) {
    x.full_like(); // "full_like"
    Tensor::linspace(1.0, 2.0, 5); // "linspace"
    DType::Bool; // "bool"
}

fn shape(x: &Tensor) {
    x.unflatten(); // "unflatten"
    x.movedim(); // "movedim"
    x.repeat_interleave(); // "repeat_interleave"
    x.split(); // "split"
    x.split_with_sizes(); // "split_with_sizes"
    x.unbind(); // "unbind"
    x.rot90(); // "rot90"
    x.pad_with_reflection(1, 1, 2); // "pad.reflect"
    x.pad_circular(1, 1, 0); // "pad.circular"
}

fn indexing(x: &Tensor) {
    x.i((.., -1isize)); // "select.negative"
    x.i((.., (0..4).step_by(2))); // "slice.step"
    x.scatter_reduce(); // "scatter_reduce.amax"
    x.scatter_reduce(); // "scatter_reduce.prod"
    x.index_copy(); // "index_copy"
    x.index_fill(); // "index_fill"
    x.masked_fill(); // "masked_fill"
    x.masked_select(); // "masked_select"
    x.nonzero(); // "nonzero"
    x.tril(); // "tril"
    x.triu(); // "triu"
    x.searchsorted(); // "searchsorted"
}

fn pointwise(x: &Tensor) {
    x.floor_divide(); // "floor_divide"
    x.remainder(); // "remainder"
    x.remainder(); // "remainder.scalar"
    x.fmod(); // "fmod"
    x.rsqrt(); // "rsqrt"
    x.exp2(); // "exp2"
    x.expm1(); // "expm1"
    x.log2(); // "log2"
    x.log10(); // "log10"
    x.log1p(); // "log1p"
    x.logit(); // "logit"
    x.tan(); // "tan"
    x.asin(); // "asin"
    x.acos(); // "acos"
    x.atan(); // "atan"
    x.atan2(); // "atan2"
    x.sinh(); // "sinh"
    x.cosh(); // "cosh"
    x.asinh(); // "asinh"
    x.acosh(); // "acosh"
    x.atanh(); // "atanh"
    x.hypot(); // "hypot"
    x.deg2rad(); // "deg2rad"
    x.rad2deg(); // "rad2deg"
    x.erfinv(); // "erfinv"
    x.lgamma(); // "lgamma"
    x.trunc(); // "trunc"
    x.frac(); // "frac"
    x.lerp(); // "lerp"
    x.bitwise_and(); // "bitwise_and"
    x.bitwise_or(); // "bitwise_or"
    x.bitwise_xor(); // "bitwise_xor"
    x.bitwise_not(); // "bitwise_not"
    x.bitwise_left_shift(); // "bitwise_left_shift"
    x.bitwise_right_shift(); // "bitwise_right_shift"
}

fn comparison(x: &Tensor) {
    x.is_nan(); // "isnan"
    x.is_inf(); // "isinf"
    x.is_finite(); // "isfinite"
    x.is_close(x); // "isclose"
    x.logical_and(); // "logical_and"
    x.logical_or(); // "logical_or"
    x.logical_xor(); // "logical_xor"
    x.logical_not(); // "logical_not"
    x.topk(); // "topk"
    x.kthvalue(); // "kthvalue"
}

fn reduction(x: &Tensor) {
    x.nansum(); // "nansum"
    x.prod(); // "prod"
    x.prod(); // "prod.dim"
    x.max_with_indices(1); // "max.dim"
    x.min_with_indices(1); // "min.dim"
    x.aminmax(); // "aminmax"
    x.var_bias(1); // "var.biased"
    x.var_mean(); // "var_mean"
    x.std(); // "std"
    x.median(); // "median"
    x.quantile(); // "quantile"
    x.mode(); // "mode"
    x.unique(); // "unique"
    x.bincount(); // "bincount"
    x.any(); // "any"
    x.all(); // "all"
    x.count_nonzero(); // "count_nonzero"
    x.cumprod(); // "cumprod"
    x.cummax(); // "cummax"
    x.cummin(); // "cummin"
    x.diff(); // "diff"
}

fn linalg(x: &Tensor) {
    x.addmm(); // "addmm"
    x.outer(); // "outer"
    x.einsum(); // "einsum"
    x.trace(); // "trace"
    x.diagonal(); // "diagonal"
    x.cross(x, 1); // "linalg.cross"
    x.cov(); // "cov"
    x.cosine_similarity(); // "cosine_similarity"
    x.pairwise_distance(); // "pairwise_distance"
    x.inverse(); // "linalg.inv"
    x.solve(x); // "linalg.solve"
    x.cholesky(); // "linalg.cholesky"
}

fn activations(x: &Tensor) {
    ops::celu(x); // "celu"
    ops::log_sigmoid(x); // "logsigmoid"
    ops::tanhshrink(x); // "tanhshrink"
    ops::softplus(x); // "softplus"
    ops::softsign(x); // "softsign"
    ops::hardshrink(x); // "hardshrink"
    ops::softshrink(x); // "softshrink"
    ops::threshold(x); // "threshold"
    ops::glu(x); // "glu"
    ops::softmin(x); // "softmin"
}

fn losses(x: &Tensor) {
    loss::l1(x, x); // "l1_loss"
    loss::smooth_l1(x, x); // "smooth_l1_loss"
    loss::cross_entropy(x, x, Some(x)); // "cross_entropy.weight"
    loss::cross_entropy(x, x, Some(1)); // "cross_entropy.ignore_index"
    loss::cross_entropy(x, x, 0.1); // "cross_entropy.label_smoothing"
    loss::binary_cross_entropy(x, x); // "binary_cross_entropy"
    loss::kl_div(x, x); // "kl_div"
    loss::poisson_nll(x, x); // "poisson_nll_loss"
    loss::gaussian_nll(x, x); // "gaussian_nll_loss"
    loss::soft_margin(x, x); // "soft_margin_loss"
    loss::hinge_embedding(x, x); // "hinge_embedding_loss"
    loss::margin_ranking(x, x); // "margin_ranking_loss"
    loss::multi_margin(x, x); // "multi_margin_loss"
    loss::cosine_embedding(x, x); // "cosine_embedding_loss"
    loss::triplet_margin(x, x); // "triplet_margin_loss"
    loss::ctc(x, x); // "ctc_loss"
}

fn conv(x: &Tensor) {
    x.conv3d(); // "conv3d"
    x.max_pool1d(); // "max_pool1d"
    x.max_pool2d(3, true); // "max_pool2d.ceil_mode"
    x.max_pool2d_with_indices(); // "max_pool2d_with_indices"
    x.avg_pool1d(); // "avg_pool1d"
    x.avg_pool2d(3, 1); // "avg_pool2d.padding"
    x.adaptive_avg_pool1d(); // "adaptive_avg_pool1d"
    x.adaptive_avg_pool2d(); // "adaptive_avg_pool2d"
    x.adaptive_max_pool2d(); // "adaptive_max_pool2d"
    x.upsample_bicubic2d(3, 5); // "interpolate.bicubic"
    x.grid_sample(); // "grid_sample"
    x.unfold4d(2, 2); // "functional.unfold"
}

fn normalization(x: &Tensor) {
    candle_nn::instance_norm(2); // "instance_norm"
    candle_nn::local_response_norm(2); // "local_response_norm"
    x.normalize(); // "normalize"
}

fn optimizers() {
    SGD::new(vec![], 0.1, 0.9); // "SGD.momentum"
    SGD::new(vec![], 0.1, 0.9, true); // "SGD.nesterov"
    SGD::new(vec![], 0.1, 0.9, 0.0); // "SGD.momentum_matched"
    SGD::new(vec![], 0.1, 0.1); // "SGD.weight_decay"
    candle_nn::Adam::new(); // "Adam"
    candle_nn::Adam::new(); // "Adam.matched"
    candle_nn::Adagrad::new(); // "Adagrad"
    candle_nn::Adagrad::new(); // "Adagrad.matched"
    candle_nn::RMSprop::new(); // "RMSprop"
    candle_nn::RMSprop::new(); // "RMSprop.matched"
    candle_nn::Adadelta::new(); // "Adadelta"
}
