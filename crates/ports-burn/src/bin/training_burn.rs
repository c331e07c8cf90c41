//! PyTorch's training run in burn: with care, without, and with one mistake at a time.

use burn::module::Module;
use burn::nn::loss::{BinaryCrossEntropyLoss, BinaryCrossEntropyLossConfig};
use burn::nn::{LayerNorm, LayerNormConfig, Linear, LinearConfig};
use burn::optim::{AdamWConfig, GradientsParams};
use burn::store::{
    ModuleSnapshot, ModuleStore, PyTorchToBurnAdapter, SafetensorsStore,
};
use burn::tensor::activation::{gelu, log_sigmoid, sigmoid};
use burn::tensor::{Device, Int, Tensor};
use ports_burn::Result;

const FILE: &str = "../../experiments/training.safetensors";
const STEPS: usize = 60;

/// What stands between the last layer and the loss.
type Head = fn(Tensor<2>) -> Tensor<2>;

#[derive(Module, Debug)]
struct Classifier {
    hidden: Linear,
    norm: LayerNorm,
    out: Linear,
}

impl Classifier {
    fn new(device: &Device) -> Self {
        Self {
            hidden: LinearConfig::new(4, 16).init(device),
            norm: LayerNormConfig::new(16).init(device),
            out: LinearConfig::new(16, 1).init(device),
        }
    }

    fn forward(&self, x: Tensor<2>) -> Tensor<2> {
        self.out.forward(gelu(self.norm.forward(self.hidden.forward(x))))
    }
}

fn naive() -> (BinaryCrossEntropyLossConfig, AdamWConfig) {
    // ANCHOR: naive
    let bce = BinaryCrossEntropyLossConfig::new();
    let adamw = AdamWConfig::new();
    // ANCHOR_END: naive
    (bce, adamw)
}

fn careful() -> (BinaryCrossEntropyLossConfig, AdamWConfig) {
    // ANCHOR: careful
    let bce = BinaryCrossEntropyLossConfig::new().with_logits(true);
    let adamw = AdamWConfig::new().with_epsilon(1e-8).with_weight_decay(0.01);
    // ANCHOR_END: careful
    (bce, adamw)
}

fn main() -> Result {
    ports_burn::cpu_only();
    let ((naive_bce, naive_adamw), (bce, adamw)) = (naive(), careful());
    match ports_burn::case().as_str() {
        "careful" => train(bce, adamw, |x| x),
        "naive" => train(naive_bce, naive_adamw, |x| x),
        "bce" => train(naive_bce, adamw, |x| x),
        "adamw" => train(bce, naive_adamw, |x| x),
        "sigmoid" => train(naive_bce, adamw, sigmoid),
        "sigmoid_twice" => train(bce, adamw, sigmoid),
        "pairs" => pairs(),
        "soft" => soft(),
        "row" | "column" => shapes(),
        other => Err(format!("no case named {other}").into()),
    }
}

fn saved(name: &str, device: &Device) -> Result<Tensor<3>> {
    let mut store = SafetensorsStore::from_file(FILE);
    let tensor = store.get_tensor(name)?.ok_or("no such tensor")?;
    Ok(Tensor::from_data(burn::store::bridge::to_data(tensor)?, device))
}

fn train(bce: BinaryCrossEntropyLossConfig, adamw: AdamWConfig, head: Head) -> Result {
    let mut losses = Vec::new();
    let device = Device::flex().autodiff();
    let (inputs, labels) = (saved("inputs", &device)?, saved("labels", &device)?);
    let batch = |all: &Tensor<3>, i| all.clone().narrow(0, i, 1).squeeze_dim::<2>(0);
    let forward = |model: &Classifier, x| head(model.forward(x));

    // ANCHOR: train
    let mut model = Classifier::new(&device); // on Device::flex().autodiff()
    let store = SafetensorsStore::from_file(FILE);
    model.load_from(&mut store.with_from_adapter(PyTorchToBurnAdapter))?;

    let (bce, mut optimizer) = (bce.init(&device), adamw.init());
    for step in 0..STEPS {
        let (x, y) = (batch(&inputs, step % 4), batch(&labels, step % 4));
        let loss = bce.forward(forward(&model, x), y.int());
        let gradients = GradientsParams::from_grads(loss.backward(), &model);
        model = optimizer.step(0.02, model, gradients);
        losses.push(loss.into_scalar::<f32>());
    }
    // ANCHOR_END: train

    println!("loss: {losses:.6?}");
    let logits = model.forward(inputs.flatten(0, 1));
    let hits = logits.greater_elem(0.).float().equal(labels.flatten(0, 1)).float();
    println!("accuracy: {:.0}", 100. * hits.mean().into_scalar::<f32>());
    Ok(())
}

/// Both kinds of input with both kinds of loss.
fn pairs() -> Result {
    let device = Device::flex().autodiff();
    let (default, with_logits) = (naive().0.init(&device), careful().0.init(&device));
    let pairs: [(&str, Head, &BinaryCrossEntropyLoss); 4] = [
        ("logits", |x| x, &with_logits),
        ("probabilities", sigmoid, &default),
        ("no sigmoid", |x| x, &default),
        ("sigmoid twice", sigmoid, &with_logits),
    ];
    let inputs = [("moderate", [2., -1.]), ("small", [0.9, 0.2]), ("sure", [20., -1.])];
    for (name, values) in inputs {
        for (kind, head, bce) in pairs {
            let logits = Tensor::<2>::from_floats([values], &device).require_grad();
            let y = Tensor::from_ints([[1, 0]], &device);
            let loss = bce.forward(head(logits.clone()), y);
            let gradient = logits.grad(&loss.backward()).ok_or("no gradient")?;
            let gradient = gradient.into_data().try_to_vec::<f32>()?;
            println!("{name} {kind}: {:.4}", loss.into_scalar::<f32>());
            println!("{name} {kind} gradient: {gradient:.4?}");
        }
    }
    let sure = sigmoid(Tensor::<1>::from_floats([20.], &device));
    println!("sigmoid of 20: {:?}", sure.into_scalar::<f32>());
    let soft = Tensor::<1>::from_floats([0.9, 0.1], &device).int();
    println!("soft labels: {:?}", soft.into_data().iter::<i64>().collect::<Vec<_>>());
    Ok(())
}

/// The loss by hand, on large logits, a logit of zero and a soft label.
fn soft() -> Result {
    let device = Device::flex().autodiff();
    let values = [20., 100., -100., 0., 2.];
    let leaf = Tensor::<1>::from_floats(values, &device).require_grad();
    let y = Tensor::<1>::from_floats([1., 0., 1., 1., 0.9], &device);
    let logits = leaf.clone();
    // ANCHOR: soft
    let loss = ((y.neg() + 1.) * logits.clone() - log_sigmoid(logits)).mean();
    // ANCHOR_END: soft
    let gradient = leaf.grad(&loss.backward()).ok_or("no gradient")?;
    println!("mean: {:.4}", loss.into_scalar::<f32>());
    println!("gradient: {:.4?}", gradient.into_data().try_to_vec::<f32>()?);
    Ok(())
}

/// Gives a vector of labels the second axis that the logits have.
fn shapes() -> Result {
    let device = Device::flex();
    let bce = careful().0.init(&device);
    let logits = Tensor::<2>::from_floats([[2.], [-1.]], &device);
    let labels = Tensor::<1>::from_floats([1., 0.], &device);
    let targets: Tensor<2, Int> = if ports_burn::case() == "row" {
        labels.int().unsqueeze()
    } else {
        labels.int().unsqueeze_dim(1)
    };
    println!("mean: {:.4}", bce.forward(logits, targets).into_scalar::<f32>());
    Ok(())
}
