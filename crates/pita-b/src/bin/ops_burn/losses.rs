//! Loss functions, each with its default reduction.

use burn::nn::loss::Reduction::{BatchMean, Mean, Sum};
use burn::nn::loss::{
    BinaryCrossEntropyLossConfig, CTCLossConfig, CosineEmbeddingLoss,
    CrossEntropyLossConfig, GaussianNLLLossConfig, HingeEmbeddingLossConfig,
    HuberLossConfig, KLDivLossConfig, LpLossConfig, MarginRankingLossConfig, MseLoss,
    MultiMarginLossConfig, PoissonNllLossConfig, SmoothL1LossConfig, SoftMarginLoss,
    TripletMarginLossConfig,
};
use burn::tensor::activation::{log_softmax, softmax};
use burn::tensor::loss::cross_entropy_with_logits;

use crate::inputs::{CURVE, LOGITS, UNIT, WHOLE};
use crate::keyed::absent;
use crate::row::{device, ids, op, op2, wave, workaround};

pub fn rows() {
    op2("mse_loss", CURVE, |x, y| MseLoss::new().forward(x, y, Mean));
    op2("mse_loss.sum", WHOLE, |x, y| MseLoss::new().forward(x, y, Sum));
    op2("mse_loss.none", WHOLE, |x, y| MseLoss::new().forward_no_reduction(x, y));
    op2("l1_loss", CURVE, |x, y| LpLossConfig::l1().forward(x, y, Mean));
    op2("huber_loss", CURVE, |x, y| {
        HuberLossConfig::new(2.0).init().forward(x, y, Mean)
    });
    op2("smooth_l1_loss", CURVE, |x, y| {
        SmoothL1LossConfig::new()
            .with_beta(2.0)
            .init()
            .forward_with_reduction(x, y, Mean)
    });
    op("cross_entropy", LOGITS, |x| {
        CrossEntropyLossConfig::new().init(&device()).forward(x, ids([2, 1]))
    });
    op("cross_entropy.weight", LOGITS, |x| {
        CrossEntropyLossConfig::new()
            .with_weights(Some(vec![1.0, 2.0, 3.0, 4.0]))
            .init(&device())
            .forward(x, ids([2, 1]))
    });
    op("cross_entropy.ignore_index", LOGITS, |x| {
        CrossEntropyLossConfig::new()
            .with_pad_tokens(Some(vec![1]))
            .init(&device())
            .forward(x, ids([2, 1]))
    });
    op("cross_entropy.label_smoothing", LOGITS, |x| {
        CrossEntropyLossConfig::new()
            .with_smoothing(Some(0.1))
            .init(&device())
            .forward(x, ids([2, 1]))
    });
    op2("cross_entropy.probabilities", LOGITS, |x, y| {
        cross_entropy_with_logits(x, softmax(y, 1))
    });
    workaround("nll_loss", LOGITS, |x| {
        -x.gather(1, ids([2, 1]).unsqueeze_dim(1)).mean()
    });
    op("binary_cross_entropy", UNIT, |x| {
        BinaryCrossEntropyLossConfig::new()
            .init(&device())
            .forward(x.clone(), x.greater_elem(0.3).int())
    });
    op("binary_cross_entropy_with_logits", CURVE, |x| {
        BinaryCrossEntropyLossConfig::new()
            .with_logits(true)
            .init(&device())
            .forward(x.clone(), x.lower_elem(1).int())
    });
    absent("binary_cross_entropy_with_logits.pos_weight");
    op2("kl_div", UNIT, |x, y| KLDivLossConfig::new().init().forward(x, y, BatchMean));
    op2("poisson_nll_loss", UNIT, |x, y| {
        PoissonNllLossConfig::new().init().forward(x, y, Mean)
    });
    op2("gaussian_nll_loss", UNIT, |x, y| {
        GaussianNLLLossConfig::new().init().forward(x.clone(), x.ones_like(), y, Mean)
    });
    op("soft_margin_loss", LOGITS, |x| {
        SoftMarginLoss::new().forward(x, wave([2, 4]).sign(), Mean)
    });
    op("hinge_embedding_loss", LOGITS, |x| {
        HingeEmbeddingLossConfig::new().init().forward(x, wave([2, 4]).sign(), Mean)
    });
    op2("margin_ranking_loss", CURVE, |x, y| {
        MarginRankingLossConfig::new().init().forward(x.clone(), y, x.ones_like(), Mean)
    });
    op("multi_margin_loss", LOGITS, |x| {
        MultiMarginLossConfig::new().init().forward(x, ids([2, 1]), Mean)
    });
    op2("cosine_embedding_loss", LOGITS, |x, y| {
        CosineEmbeddingLoss::new().forward(x, y, ids([1, -1]))
    });
    op2("triplet_margin_loss", LOGITS, |x, y| {
        TripletMarginLossConfig::new().init().forward(x, y, wave([2, 4]), Mean)
    });
    op("ctc_loss", LOGITS, |x| {
        CTCLossConfig::new().init().forward_with_reduction(
            log_softmax(x, 1).unsqueeze_dim(1),
            ids([1, 2]).unsqueeze(),
            ids([2]),
            ids([2]),
            Mean,
        )
    });
}
