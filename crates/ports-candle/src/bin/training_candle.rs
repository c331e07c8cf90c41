//! PyTorch's training run in candle: with care, without, and with one mistake at a time.

use candle_core::{DType, Device, Module, Result, Tensor, Var, bail, safetensors};
use candle_nn::loss::binary_cross_entropy_with_logit;
use candle_nn::ops::layer_norm_slow;
use candle_nn::{
    AdamW, LayerNorm, Linear, Optimizer, ParamsAdamW, VarBuilder, VarMap, layer_norm,
    linear,
};

const FILE: &str = "../../experiments/training.safetensors";
const STEPS: usize = 60;

struct Classifier {
    hidden: Linear,
    norm: LayerNorm,
    out: Linear,
}

impl Classifier {
    fn new(weights: VarBuilder) -> Result<Self> {
        Ok(Self {
            hidden: linear(4, 16, weights.pp("hidden"))?,
            norm: layer_norm(16, 1e-5, weights.pp("norm"))?,
            out: linear(16, 1, weights.pp("out"))?,
        })
    }

    fn forward(&self, x: &Tensor, calls: Calls) -> Result<Tensor> {
        let x = (calls.norm)(&self.norm, &self.hidden.forward(x)?)?;
        self.out.forward(&(calls.gelu)(&x)?)
    }
}

/// The calls in which the ports differ.
#[derive(Clone, Copy)]
struct Calls {
    norm: fn(&LayerNorm, &Tensor) -> Result<Tensor>,
    gelu: fn(&Tensor) -> Result<Tensor>,
    loss: fn(&Tensor, &Tensor) -> Result<Tensor>,
}

const NAIVE: Calls = Calls {
    // ANCHOR: naive
    norm: |norm, x| norm.forward(x),
    gelu: |x| x.gelu(),
    loss: binary_cross_entropy_with_logit,
    // ANCHOR_END: naive
};

const CAREFUL: Calls = Calls {
    // ANCHOR: careful
    norm: |norm, x| layer_norm_slow(x, norm.weight(), norm.bias().unwrap(), 1e-5),
    gelu: |x| x.gelu_erf(),
    loss: |logits, y| {
        let pairs = Tensor::stack(&[&logits.zeros_like()?, logits], 0)?;
        (pairs.log_sum_exp(0)? - logits.mul(y)?)?.mean_all()
    },
    // ANCHOR_END: careful
};

fn main() -> Result<()> {
    ports_candle::cpu_only();
    match ports_candle::case().as_str() {
        "careful" => train(CAREFUL),
        "naive" => train(NAIVE),
        "layer_norm" => train(Calls { norm: NAIVE.norm, ..CAREFUL }),
        "gelu" => train(Calls { gelu: NAIVE.gelu, ..CAREFUL }),
        "bce" => train(Calls { loss: NAIVE.loss, ..CAREFUL }),
        "large" => large(),
        "early" => load_early(),
        "constant" => load_constants(),
        other => bail!("no case named {other}"),
    }
}

fn train(calls: Calls) -> Result<()> {
    let device = Device::Cpu;
    let file = safetensors::load(FILE, &device)?;
    let (inputs, labels) = (&file["inputs"], &file["labels"]);
    let mut losses = Vec::new();

    // ANCHOR: train
    let mut vars = VarMap::new();
    let model = Classifier::new(VarBuilder::from_varmap(&vars, DType::F32, &device))?;
    vars.load(FILE)?; // only now: it fills the variables that exist

    let settings = ParamsAdamW { lr: 0.02, ..Default::default() };
    let mut optimizer = AdamW::new(vars.all_vars(), settings)?;
    for step in 0..STEPS {
        let (x, y) = (inputs.get(step % 4)?, labels.get(step % 4)?);
        let loss = (calls.loss)(&model.forward(&x, calls)?, &y)?;
        optimizer.backward_step(&loss)?;
        losses.push(loss.to_scalar::<f32>()?);
    }
    // ANCHOR_END: train

    println!("loss: {losses:.6?}");
    let logits = model.forward(inputs, calls)?;
    let hits = logits.gt(0f32)?.eq(&labels.gt(0f32)?)?.to_dtype(DType::F32)?;
    println!("accuracy: {:.0}", 100. * hits.mean_all()?.to_scalar::<f32>()?);
    let mut moved = Vec::new();
    for (name, var) in vars.data().lock().unwrap().iter() {
        if differ(var, &file[name])? {
            moved.push(name.clone());
        }
    }
    moved.sort();
    println!("moved: {}", moved.join(" "));
    Ok(())
}

/// Both losses where a sigmoid rounds, with a logit of zero and a soft label beside.
fn large() -> Result<()> {
    let logits = Var::new(&[20f32, 100., -100., 0., 2.], &Device::Cpu)?;
    let y = Tensor::new(&[1f32, 0., 1., 1., 0.9], &Device::Cpu)?;
    for (name, calls) in [("naive", NAIVE), ("careful", CAREFUL)] {
        let loss = (calls.loss)(&logits, &y)?;
        println!("{name}: {:.4}", loss.to_scalar::<f32>()?);
        if let Some(gradient) = loss.backward()?.get(&logits) {
            println!("{name} gradient: {:.4?}", gradient.to_vec1::<f32>()?);
        }
    }
    let sure = (NAIVE.loss)(&logits.narrow(0, 0, 1)?, &y.narrow(0, 0, 1)?)?;
    println!("naive on the first: {:.4}", sure.to_scalar::<f32>()?);
    Ok(())
}

/// Loads before the model exists. The weights are then random, so they are not printed.
fn load_early() -> Result<()> {
    let device = Device::Cpu;
    // ANCHOR: early
    let mut vars = VarMap::new();
    println!("load: {:?}", vars.load(FILE));
    let model = Classifier::new(VarBuilder::from_varmap(&vars, DType::F32, &device))?;
    // ANCHOR_END: early
    let saved = &safetensors::load(FILE, &device)?["hidden.weight"];
    println!("other weights: {}", differ(model.hidden.weight(), saved)?);
    Ok(())
}

/// Loads as for inference.
fn load_constants() -> Result<()> {
    let device = Device::Cpu;
    // SAFETY: nothing writes to the file.
    let weights =
        unsafe { VarBuilder::from_mmaped_safetensors(&[FILE], DType::F32, &device)? };
    let model = Classifier::new(weights)?;
    let file = safetensors::load(FILE, &device)?;
    let logits = model.forward(&file["inputs"], CAREFUL)?;
    let gradients = (CAREFUL.loss)(&logits, &file["labels"])?.backward()?;
    println!("gradient: {:?}", gradients.get(model.out.weight()));
    Ok(())
}

fn differ(a: &Tensor, b: &Tensor) -> Result<bool> {
    Ok(a.ne(b)?.max_all()?.to_scalar::<u8>()? == 1)
}
