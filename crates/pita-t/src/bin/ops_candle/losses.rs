//! Loss functions, each with its default reduction.

use candle_core::DType;
use candle_nn::{loss, ops};

use crate::inputs::{CURVE, LOGITS, UNIT, WHOLE};
use crate::row::{absent, ids, op, op2, wave, workaround, workaround2};

pub fn rows() {
    op2("mse_loss", CURVE, |x, y| loss::mse(x, y));
    workaround2("mse_loss.sum", WHOLE, |x, y| x.broadcast_sub(y)?.sqr()?.sum_all());
    workaround2("mse_loss.none", WHOLE, |x, y| x.broadcast_sub(y)?.sqr());
    workaround2("l1_loss", CURVE, |x, y| (x - y)?.abs()?.mean_all());
    op2("huber_loss", CURVE, |x, y| loss::huber(x, y, 2.0));
    workaround2("smooth_l1_loss", CURVE, |x, y| loss::huber(x, y, 2.0)? / 2.0);
    op("cross_entropy", LOGITS, |x| loss::cross_entropy(x, &ids([2, 1])?));
    absent("cross_entropy.weight");
    absent("cross_entropy.ignore_index");
    workaround("cross_entropy.label_smoothing", LOGITS, |x| {
        (loss::cross_entropy(x, &ids([2, 1])?)? * 0.9)?
            - (ops::log_softmax(x, 1)?.mean_all()? * 0.1)?
    });
    workaround2("cross_entropy.probabilities", LOGITS, |x, y| {
        (ops::log_softmax(x, 1)? * ops::softmax(y, 1)?)?.sum(1)?.mean_all()?.neg()
    });
    op("nll_loss", LOGITS, |x| loss::nll(x, &ids([2, 1])?));
    workaround("binary_cross_entropy", UNIT, |x| {
        x.gt(0.3)?.where_cond(x, &(1.0 - x)?)?.log()?.mean_all()?.neg()
    });
    op("binary_cross_entropy_with_logits", CURVE, |x| {
        loss::binary_cross_entropy_with_logit(x, &x.lt(1.0)?.to_dtype(DType::F32)?)
    });
    absent("binary_cross_entropy_with_logits.pos_weight");
    workaround2("kl_div", UNIT, |x, y| (y * (y.log()? - x)?)?.sum(1)?.mean_all());
    workaround2("poisson_nll_loss", UNIT, |x, y| {
        x.exp()?.broadcast_sub(&x.broadcast_mul(y)?)?.mean_all()
    });
    workaround2("gaussian_nll_loss", UNIT, |x, y| {
        (y.log()? + ((x - 1.0)?.sqr()? / y)?)?.mean_all()? / 2.0
    });
    workaround("soft_margin_loss", LOGITS, |x| {
        ((x * wave((2, 4))?.sign()?)?.neg()?.exp()? + 1.0)?.log()?.mean_all()
    });
    workaround("hinge_embedding_loss", LOGITS, |x| {
        wave((2, 4))?.gt(0.0)?.where_cond(x, &(1.0 - x)?.relu()?)?.mean_all()
    });
    workaround2("margin_ranking_loss", CURVE, |x, y| (y - x)?.relu()?.mean_all());
    absent("multi_margin_loss");
    absent("cosine_embedding_loss");
    absent("triplet_margin_loss");
    absent("ctc_loss");
}
