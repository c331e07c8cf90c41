//! Three steps of each optimizer. `.matched` spells out PyTorch's defaults.

use candle_core::{Result, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW, SGD};

use crate::inputs::STEP;
use crate::row::{absent, device, op, workaround};

pub fn rows() {
    op("SGD", STEP, |x| train(x, |w| SGD::new(w, RATE)));
    absent("SGD.momentum");
    absent("SGD.nesterov");
    absent("SGD.momentum_matched");
    absent("SGD.weight_decay");
    workaround("Adam", STEP, |x| {
        train(x, |w| {
            AdamW::new(
                w,
                ParamsAdamW { lr: RATE, weight_decay: 0.0, ..Default::default() },
            )
        })
    });
    workaround("Adam.matched", STEP, |x| {
        train(x, |w| {
            AdamW::new(
                w,
                ParamsAdamW { lr: RATE, weight_decay: 0.0, ..Default::default() },
            )
        })
    });
    absent("Adam.weight_decay");
    absent("Adam.amsgrad");
    op("AdamW", STEP, |x| train(x, |w| AdamW::new_lr(w, RATE)));
    op("AdamW.matched", STEP, |x| train(x, |w| AdamW::new_lr(w, RATE)));
    absent("Adagrad");
    absent("Adagrad.matched");
    absent("RMSprop");
    absent("RMSprop.matched");
    absent("RMSprop.centered");
    absent("Adadelta");
}

const RATE: f64 = 0.1;

/// The weights after three steps. The small slopes make epsilon matter.
fn train<O: Optimizer>(
    x: &Tensor,
    new: impl Fn(Vec<Var>) -> Result<O>,
) -> Result<Tensor> {
    let slopes = Tensor::new(&[1f32, 0.1, 1e-3, 1e-5], device())?;
    let weights = Var::from_tensor(x)?;
    let mut optimizer = new(vec![weights.clone()])?;
    for _ in 0..3 {
        optimizer.backward_step(&weights.sqr()?.broadcast_mul(&slopes)?.sum_all()?)?;
    }
    Ok(weights.into_inner())
}
