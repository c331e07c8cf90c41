//! The calls that burn lacks: a line for each row of the operation table that is absent
//! or needs a workaround. Each must be an error of its own.

use burn::tensor::{Device, Tensor, module, ops::PadMode};
use burn::{linalg, optim};

fn main() {}

fn creation(device: &Device) {
    Tensor::arange_step(0..2, 0.2, device); // "arange.float"
    Tensor::arange_step(0..1, 0.1, device); // "arange.float64"
    Tensor::<1>::linspace(1.0, 2.0, 5); // "linspace"
    Tensor::<1>::logspace(0.0, 2.0, 3); // "logspace"
    x.diag_embed(); // "diag_embed"
}

fn shape(x: Tensor<2>) {
    x.unflatten(); // "unflatten"
    x.repeat_interleave(); // "repeat_interleave"
    x.unbind(); // "unbind"
    x.rot90(); // "rot90"
    PadMode::Circular; // "pad.circular"
    x.contiguous(); // "contiguous"
    x.tensor_split(); // "tensor_split"
    x.channel_shuffle(2); // "channel_shuffle"
}

fn indexing(x: Tensor<2>) {
    x.index_fill(); // "index_fill"
    x.searchsorted(); // "searchsorted"
    x.clone().select(0, x.select_dim::<1>(1, 0).greater_elem(0)); // "index.row_mask"
    x.masked_scatter(); // "masked_scatter"
    burn::nn::EmbeddingConfig::new(2, 4).with_padding_idx(0); // "embedding.padding_idx"
    x.bucketize(); // "bucketize"
    x.clone().take(x.int()); // "take"
}

fn pointwise(x: Tensor<2>, device: &Device) {
    x.floor_divide(); // "floor_divide"
    Tensor::arange(0..4, device).sqrt(); // "sqrt.int"
    x.rsqrt(); // "rsqrt"
    x.exp2(); // "exp2"
    x.expm1(); // "expm1"
    x.expm1(); // "expm1.tiny"
    x.log2(); // "log2"
    x.log10(); // "log10"
    x.logit(); // "logit"
    x.erfinv(); // "erfinv"
    x.lgamma(); // "lgamma"
    x.round_to(1); // "round.decimals"
    x.frac(); // "frac"
    x.lerp(); // "lerp"
    x.addcmul(); // "addcmul"
    x.nan_to_num(); // "nan_to_num"
    x.erfc(); // "erfc"
    x.erfc(); // "erfc.tail"
    x.logaddexp(); // "logaddexp"
}

fn comparison(x: Tensor<2>) {
    x.kthvalue(); // "kthvalue"
    x.topk(2, 1, false); // "topk.smallest"
}

fn reduction(x: Tensor<2>) {
    x.greater_elem(0).sum(); // "sum.mask"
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
    x.nanmean(); // "nanmean"
    x.logcumsumexp(); // "logcumsumexp"
}

fn linalg(x: Tensor<2>) {
    linalg::inv(x); // "linalg.inv"
    linalg::solve(x, x); // "linalg.solve"
    linalg::cholesky(x); // "linalg.cholesky"
    x.baddbmm(); // "baddbmm"
    linalg::kron(x); // "kron"
    linalg::cdist(x); // "cdist"
    linalg::eigh(x); // "linalg.eigvalsh"
    linalg::pinv(x); // "linalg.pinv"
    linalg::matrix_power(x, 2); // "linalg.matrix_power"
}

fn losses() {
    burn::nn::loss::NllLoss::new(); // "nll_loss"
    burn::nn::loss::BinaryCrossEntropyLossConfig::new().with_pos_weight(None); // "binary_cross_entropy_with_logits.pos_weight"
}

fn conv(x: Tensor<2>) {
    module::adaptive_max_pool2d(x); // "adaptive_max_pool2d"
}

fn optimizers() {
    optim::AdaDeltaConfig::new(); // "Adadelta"
}
