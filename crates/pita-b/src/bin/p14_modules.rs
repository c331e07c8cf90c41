//! Layers and optimizers that behave otherwise than their PyTorch namesakes.

use burn::module::{Module, Param};
use burn::nn::{
    BatchNorm, BatchNormConfig, DropoutConfig, LinearConfig, LocalResponseNormConfig,
};
use burn::optim::momentum::MomentumConfig;
use burn::optim::{
    AdaGradConfig, AdamConfig, AdamWConfig, GradientsParams, ModuleOptimizer,
    RmsPropConfig, SgdConfig,
};
use burn::store::{ModuleSnapshot, PyTorchToBurnAdapter, SafetensorsStore};
use burn::tensor::{Device, Tensor};

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

fn main() -> Result {
    let device = pita_b::device();
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "linear" => linear(&device)?,
        "linear_fix" => linear_fix(&device)?,
        "batchnorm" => batchnorm(&device, BatchNorm::forward),
        "batchnorm_fix" => batchnorm(&device, forward_unbiased),
        "dropout" => dropout(&device),
        "dropout_fix" => dropout_fix(&device),
        "defaults" => defaults(),
        "optimizers" => optimizers(),
        "optimizers_fix" => optimizers_fix(),
        "response" => response(&device),
        other => return Err(format!("no case named {other}").into()),
    }
    Ok(())
}

fn show<const D: usize>(key: &str, tensor: Tensor<D>) {
    println!("{key}: {:.4?}", tensor.into_data().iter::<f32>().collect::<Vec<_>>());
}

/// One layer of the file that PyTorch saved.
fn saved(layer: &str) -> SafetensorsStore {
    SafetensorsStore::from_file("../../experiments/p14.safetensors")
        .with_key_remapping(format!(r"^{layer}\."), "")
}

fn linear(device: &Device) -> Result {
    // ANCHOR: linear
    let mut square = LinearConfig::new(2, 2).with_bias(false).init(device);
    square.load_from(&mut saved("square"))?;
    show("square", square.forward(Tensor::<2>::from_floats([[1., 10.]], device)));

    let mut wide = LinearConfig::new(2, 3).with_bias(false).init(device);
    println!("wide weight: {:?}", wide.weight.dims());
    if let Err(error) = wide.load_from(&mut saved("wide")) {
        println!("returned: {error}");
    }
    // ANCHOR_END: linear
    Ok(())
}

fn linear_fix(device: &Device) -> Result {
    for (name, outputs) in [("square", 2), ("wide", 3)] {
        // ANCHOR: linear_fix
        let mut layer = LinearConfig::new(2, outputs).with_bias(false).init(device);
        layer.load_from(&mut saved(name).with_from_adapter(PyTorchToBurnAdapter))?;
        // ANCHOR_END: linear_fix
        show(name, layer.forward(Tensor::<2>::from_floats([[1., 10.]], device)));
    }
    Ok(())
}

fn batchnorm(device: &Device, forward: fn(&BatchNorm, Tensor<2>) -> Tensor<2>) {
    // ANCHOR: batchnorm
    let norm = BatchNormConfig::new(1).init(&device.clone().autodiff());
    let x = Tensor::<2>::from_floats([[1.], [2.], [3.], [4.]], device);
    for _ in 0..200 {
        forward(&norm, x.clone().autodiff());
    }
    show("training", forward(&norm, x.clone().autodiff()));
    show("running variance", norm.running_var.value_sync());
    show("evaluation", norm.valid().forward(x));
    // ANCHOR_END: batchnorm
}

// ANCHOR: batchnorm_fix
/// A training step on [batch, channels] that tracks the unbiased variance.
fn forward_unbiased(norm: &BatchNorm, x: Tensor<2>) -> Tensor<2> {
    let output = norm.forward(x.clone());
    let x = x.detach();
    let missing = (x.clone().var(0) - x.var_bias(0)).squeeze_dim::<1>(0);
    norm.running_var.update(norm.running_var.value_sync() + missing * norm.momentum);
    output
}
// ANCHOR_END: batchnorm_fix

/// The smallest and the largest element, which tell whether dropout ran.
fn extremes(x: Tensor<1>) -> Tensor<1> {
    Tensor::cat(vec![x.clone().min(), x.max()], 0)
}

fn dropout(device: &Device) {
    // ANCHOR: dropout
    let (dropout, ones) =
        (DropoutConfig::new(0.5).init(), Tensor::ones([1000], device));
    show("new", extremes(dropout.forward(ones.clone())));
    show("after train", extremes(dropout.train().forward(ones)));
    // ANCHOR_END: dropout
}

fn dropout_fix(device: &Device) {
    let dropout = DropoutConfig::new(0.5).init();
    // ANCHOR: dropout_fix
    let ones = Tensor::ones([1000], &device.clone().autodiff());
    show("new", extremes(dropout.forward(ones.clone())));
    show("valid", extremes(dropout.valid().forward(ones)));
    // ANCHOR_END: dropout_fix
}

/// Three steps on two weights: one with a large gradient, one with a tiny one.
fn train(mut optimizer: ModuleOptimizer) -> Tensor<1> {
    let device = pita_b::device().autodiff();
    let mut weights = Param::from_tensor(Tensor::<1>::ones([2], &device));
    for _ in 0..3 {
        let loss = (weights.val() * Tensor::from_floats([1., 1e-6], &device)).sum();
        let gradients = GradientsParams::from_grads(loss.backward(), &weights);
        weights = optimizer.step(0.1, weights, gradients);
    }
    weights.val()
}

fn defaults() {
    println!("AdamW: {:?}", AdamWConfig::new());
    println!("Adam: {:?}", AdamConfig::new());
    println!("Adagrad: {:?}", AdaGradConfig::new());
    println!("RMSprop: {:?}", RmsPropConfig::new());
    println!("SGD: {:?}", MomentumConfig::new());
}

fn optimizers() {
    // ANCHOR: optimizers
    show("AdamW", train(AdamWConfig::new().init()));
    show("Adam", train(AdamConfig::new().init()));
    show("Adagrad", train(AdaGradConfig::new().init()));
    show("RMSprop", train(RmsPropConfig::new().init()));
    let momentum = MomentumConfig::new().with_momentum(0.9);
    show("SGD", train(SgdConfig::new().with_momentum(Some(momentum)).init()));
    // ANCHOR_END: optimizers
}

fn optimizers_fix() {
    // ANCHOR: optimizers_fix
    let adamw = AdamWConfig::new().with_epsilon(1e-8).with_weight_decay(0.01);
    let adam = AdamConfig::new().with_epsilon(1e-8);
    let adagrad = AdaGradConfig::new().with_epsilon(1e-10);
    let rmsprop = RmsPropConfig::new().with_epsilon(1e-8).with_momentum(0.);
    let momentum = MomentumConfig::new().with_momentum(0.9).with_dampening(0.);
    // ANCHOR_END: optimizers_fix
    show("AdamW", train(adamw.init()));
    show("Adam", train(adam.init()));
    show("Adagrad", train(adagrad.init()));
    show("RMSprop", train(rmsprop.init()));
    show("SGD", train(SgdConfig::new().with_momentum(Some(momentum)).init()));
}

fn response(device: &Device) {
    let x = Tensor::<3>::from_floats([[[1.], [2.], [3.]]], device);
    // ANCHOR: response
    let norm = LocalResponseNormConfig::new(2).with_alpha(1.).init();
    show("response", norm.forward(x.clone()));
    show("flipped", norm.forward(x.flip([1])).flip([1]));
    // ANCHOR_END: response
}
