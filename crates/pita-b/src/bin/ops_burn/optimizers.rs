//! Three steps of each optimizer. `.matched` spells out PyTorch's defaults.

use burn::optim::decay::WeightDecayConfig;
use burn::optim::momentum::MomentumConfig;
use burn::optim::{AdaGradConfig, AdamConfig, AdamWConfig, RmsPropConfig, SgdConfig};

use crate::inputs::STEP;
use crate::keyed::absent;
use crate::parts::train;
use crate::row::op;

pub fn rows() {
    op("SGD", STEP, |x| train(x, SgdConfig::new().init()));
    op("SGD.momentum", STEP, |x| {
        train(x, SgdConfig::new().with_momentum(Some(MomentumConfig::new())).init())
    });
    op("SGD.nesterov", STEP, |x| {
        train(
            x,
            SgdConfig::new()
                .with_momentum(Some(
                    MomentumConfig::new().with_dampening(0.0).with_nesterov(true),
                ))
                .init(),
        )
    });
    op("SGD.momentum_matched", STEP, |x| {
        train(
            x,
            SgdConfig::new()
                .with_momentum(Some(MomentumConfig::new().with_dampening(0.0)))
                .init(),
        )
    });
    op("SGD.weight_decay", STEP, |x| {
        train(
            x,
            SgdConfig::new()
                .with_weight_decay(Some(WeightDecayConfig::new(0.1)))
                .init(),
        )
    });
    op("Adam", STEP, |x| train(x, AdamConfig::new().init()));
    op("Adam.matched", STEP, |x| train(x, AdamConfig::new().with_epsilon(1e-8).init()));
    op("Adam.weight_decay", STEP, |x| {
        train(
            x,
            AdamConfig::new()
                .with_epsilon(1e-8)
                .with_weight_decay(Some(WeightDecayConfig::new(0.1)))
                .init(),
        )
    });
    op("Adam.amsgrad", STEP, |x| {
        train(x, AdamConfig::new().with_epsilon(1e-8).with_amsgrad(true).init())
    });
    op("AdamW", STEP, |x| train(x, AdamWConfig::new().init()));
    op("AdamW.matched", STEP, |x| {
        train(x, AdamWConfig::new().with_epsilon(1e-8).with_weight_decay(0.01).init())
    });
    op("Adagrad", STEP, |x| train(x, AdaGradConfig::new().init()));
    op("Adagrad.matched", STEP, |x| {
        train(x, AdaGradConfig::new().with_epsilon(1e-10).init())
    });
    op("RMSprop", STEP, |x| train(x, RmsPropConfig::new().init()));
    op("RMSprop.matched", STEP, |x| {
        train(x, RmsPropConfig::new().with_epsilon(1e-8).with_momentum(0.0).init())
    });
    op("RMSprop.centered", STEP, |x| {
        train(
            x,
            RmsPropConfig::new()
                .with_epsilon(1e-8)
                .with_momentum(0.0)
                .with_centered(true)
                .init(),
        )
    });
    absent("Adadelta");
}
