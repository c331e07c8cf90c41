//! PyTorch's transformer block in burn, ported with care and without.

use burn::module::Module;
use burn::nn::{LayerNorm, LayerNormConfig, Linear, LinearConfig};
use burn::store::{ModuleSnapshot, PyTorchToBurnAdapter, SafetensorsStore};
use burn::tensor::activation::{gelu, softmax};
use burn::tensor::{Bool, Device, Int, Tensor};

type Result = std::result::Result<(), Box<dyn std::error::Error>>;
type Gelu = fn(Tensor<3>) -> Tensor<3>;

const WEIGHTS: &str = "../../experiments/port.safetensors";
const BATCH: usize = 2;
const TIME: usize = 3;
const WIDTH: usize = 8;
const HEADS: usize = 2;
const HIDDEN: usize = 16;

#[derive(Module, Debug)]
struct Block {
    norm1: LayerNorm,
    qkv: Linear,
    out: Linear,
    norm2: LayerNorm,
    up: Linear,
    down: Linear,
}

// ANCHOR: block
impl Block {
    fn new(device: &Device) -> Self {
        Self {
            norm1: LayerNormConfig::new(WIDTH).init(device),
            qkv: LinearConfig::new(WIDTH, 3 * WIDTH).init(device),
            out: LinearConfig::new(WIDTH, WIDTH).init(device),
            norm2: LayerNormConfig::new(WIDTH).init(device),
            up: LinearConfig::new(WIDTH, HIDDEN).init(device),
            down: LinearConfig::new(HIDDEN, WIDTH).init(device),
        }
    }

    fn attend(&self, x: Tensor<3>, future: Tensor<2, Bool>) -> Tensor<3> {
        let [batch, time, _] = x.dims();
        let qkv = self.qkv.forward(x).reshape([batch, time, 3 * HEADS, WIDTH / HEADS]);
        let qkv = qkv.swap_dims(1, 2);
        let [q, k, v] = [0, 1, 2].map(|i| qkv.clone().narrow(1, i * HEADS, HEADS));
        let scores = q.matmul(k.transpose()) / ((WIDTH / HEADS) as f64).sqrt();
        let future = future.expand(scores.dims());
        let weights = softmax(scores.mask_fill(future, f32::NEG_INFINITY), 3);
        self.out
            .forward(weights.matmul(v).swap_dims(1, 2).reshape([batch, time, WIDTH]))
    }

    fn forward(&self, x: Tensor<3>, future: Tensor<2, Bool>, gelu: Gelu) -> Tensor<3> {
        let x = x.clone() + self.attend(self.norm1.forward(x), future);
        x.clone() + self.down.forward(gelu(self.up.forward(self.norm2.forward(x))))
    }
}
// ANCHOR_END: block

// ANCHOR: erf
fn gelu_erf(x: Tensor<3>) -> Tensor<3> {
    x.clone() * ((x / std::f64::consts::SQRT_2).erf() + 1.) / 2.
}
// ANCHOR_END: erf

fn main() -> Result {
    let device = pita_b::device().autodiff();
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "careful" => {
            // ANCHOR: careful
            let future = Tensor::tril_mask([TIME, TIME], 0, &device);
            // ANCHOR_END: careful
            run(future, gelu, &device)
        }
        "erf" => run(Tensor::tril_mask([TIME, TIME], 0, &device), gelu_erf, &device),
        "naive" => {
            // ANCHOR: naive
            let future = Tensor::triu_mask([TIME, TIME], 1, &device);
            // ANCHOR_END: naive
            run(future, gelu, &device)
        }
        "unadapted" => {
            let mut store = SafetensorsStore::from_file(WEIGHTS);
            if let Err(error) = Block::new(&device).load_from(&mut store) {
                println!("returned: {error}");
            }
            Ok(())
        }
        other => Err(format!("no case named {other}").into()),
    }
}

fn run(future: Tensor<2, Bool>, gelu: Gelu, device: &Device) -> Result {
    // ANCHOR: run
    let mut block = Block::new(device);
    let store = SafetensorsStore::from_file(WEIGHTS);
    block.load_from(&mut store.with_from_adapter(PyTorchToBurnAdapter))?;
    let x = Tensor::<1, Int>::arange(0..(BATCH * TIME * WIDTH) as i64, device);
    let x = x.float().cos().reshape([BATCH, TIME, WIDTH]).detach().require_grad();
    let output = block.forward(x.clone(), future.clone(), gelu);
    let loss = output.clone().square().mean();
    let gradients = loss.backward();
    // ANCHOR_END: run

    println!("shape: {:?}", output.dims());
    println!("loss: {:.6}", loss.into_scalar::<f32>());
    println!(
        "masked: {:?}",
        future.int().into_data().iter::<i32>().collect::<Vec<_>>()
    );
    show("output", Some(output))?;
    show("input", x.grad(&gradients))?;
    for (name, norm) in [("norm1", block.norm1), ("norm2", block.norm2)] {
        show(&format!("{name}.weight"), norm.gamma.grad(&gradients))?;
        show(
            &format!("{name}.bias"),
            norm.beta.and_then(|beta| beta.grad(&gradients)),
        )?;
    }
    let Block { qkv, out, up, down, .. } = block;
    for (name, layer) in [("qkv", qkv), ("out", out), ("up", up), ("down", down)] {
        // Back to PyTorch's layout, for the comparison.
        let weight = layer.weight.grad(&gradients).map(Tensor::transpose);
        show(&format!("{name}.weight"), weight)?;
        show(
            &format!("{name}.bias"),
            layer.bias.and_then(|bias| bias.grad(&gradients)),
        )?;
    }
    Ok(())
}

fn show<const D: usize>(key: &str, tensor: Option<Tensor<D>>) -> Result {
    let data = tensor.ok_or_else(|| format!("{key} has no gradient"))?.into_data();
    println!("{key}: {:.6?}", data.try_to_vec::<f32>()?);
    Ok(())
}
