//! PyTorch's transformer block in candle, ported with care and without.

use candle_core::{D, DType, Device, Module, Result, Tensor, Var, bail};
use candle_nn::{LayerNorm, Linear, VarBuilder, VarMap, layer_norm, linear, ops};

const BATCH: usize = 2;
const TIME: usize = 3;
const WIDTH: usize = 8;
const HEADS: usize = 2;
const HIDDEN: usize = 16;

/// The three calls in which the two ports differ.
struct Calls {
    norm: fn(&LayerNorm, &Tensor) -> Result<Tensor>,
    softmax: fn(&Tensor) -> Result<Tensor>,
    gelu: fn(&Tensor) -> Result<Tensor>,
}

// ANCHOR: careful
const CAREFUL: Calls = Calls {
    norm: |norm, x| match norm.bias() {
        Some(bias) => ops::layer_norm_slow(x, norm.weight(), bias, norm.eps() as f32),
        None => bail!("this layer norm has no bias"),
    },
    softmax: |x| ops::softmax(x, D::Minus1),
    gelu: Tensor::gelu_erf,
};
// ANCHOR_END: careful

// ANCHOR: naive
const NAIVE: Calls = Calls {
    norm: LayerNorm::forward,
    softmax: ops::softmax_last_dim,
    gelu: Tensor::gelu,
};
// ANCHOR_END: naive

struct Block {
    norm1: LayerNorm,
    qkv: Linear,
    out: Linear,
    norm2: LayerNorm,
    up: Linear,
    down: Linear,
    calls: Calls,
}

// ANCHOR: block
impl Block {
    fn new(vb: VarBuilder, calls: Calls) -> Result<Self> {
        Ok(Self {
            norm1: layer_norm(WIDTH, 1e-5, vb.pp("norm1"))?,
            qkv: linear(WIDTH, 3 * WIDTH, vb.pp("qkv"))?,
            out: linear(WIDTH, WIDTH, vb.pp("out"))?,
            norm2: layer_norm(WIDTH, 1e-5, vb.pp("norm2"))?,
            up: linear(WIDTH, HIDDEN, vb.pp("up"))?,
            down: linear(HIDDEN, WIDTH, vb.pp("down"))?,
            calls,
        })
    }

    fn attend(&self, x: &Tensor) -> Result<Tensor> {
        let (batch, time, _) = x.dims3()?;
        let qkv = self.qkv.forward(x)?.reshape((batch, time, 3, HEADS, ()))?;
        let qkv = qkv.permute((2, 0, 3, 1, 4))?.contiguous()?;
        let (q, k, v) = (qkv.get(0)?, qkv.get(1)?, qkv.get(2)?);
        let scores = (q.matmul(&k.t()?)? / ((WIDTH / HEADS) as f64).sqrt())?;
        // The lower triangle's logarithm: 0 for the past, -inf for the future.
        let mask = Tensor::tril2(time, x.dtype(), x.device())?.log()?;
        let weights = (self.calls.softmax)(&scores.broadcast_add(&mask)?)?;
        let mixed = weights.matmul(&v)?.transpose(1, 2)?;
        self.out.forward(&mixed.reshape((batch, time, WIDTH))?)
    }

    fn forward(&self, x: &Tensor) -> Result<Tensor> {
        let Calls { norm, gelu, .. } = self.calls;
        let x = (x + self.attend(&norm(&self.norm1, x)?)?)?;
        &x + gelu(&norm(&self.norm2, &x)?.apply(&self.up)?)?.apply(&self.down)?
    }
}
// ANCHOR_END: block

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "careful" => run(CAREFUL, &device),
        "naive" => run(NAIVE, &device),
        other => bail!("no case named {other}"),
    }
}

fn run(calls: Calls, device: &Device) -> Result<()> {
    // ANCHOR: run
    let mut vars = VarMap::new();
    let block = Block::new(VarBuilder::from_varmap(&vars, DType::F32, device), calls)?;
    vars.load("../../experiments/port.safetensors")?;
    let x = Tensor::arange(0., (BATCH * TIME * WIDTH) as f32, device)?.cos()?;
    let x = Var::from_tensor(&x.reshape((BATCH, TIME, WIDTH))?)?;
    let output = block.forward(&x)?;
    let loss = output.sqr()?.mean_all()?;
    let gradients = loss.backward()?;
    // ANCHOR_END: run

    let mut named: Vec<_> = vars.data().lock().unwrap().clone().into_iter().collect();
    named.push(("input".into(), x));
    named.sort_by(|a, b| a.0.cmp(&b.0));
    let missed = named.iter().filter(|(_, var)| gradients.get(var).is_none());

    println!("shape: {:?}", output.dims());
    println!("loss: {:.6}", loss.to_scalar::<f32>()?);
    println!("no gradient: {:?}", missed.map(|(name, _)| name).collect::<Vec<_>>());
    show("output", &output)?;
    for (name, var) in &named {
        if let Some(gradient) = gradients.get(var) {
            show(name, gradient)?;
        }
    }
    Ok(())
}

fn show(key: &str, tensor: &Tensor) -> Result<()> {
    println!("{key}: {:.6?}", tensor.flatten_all()?.to_vec1::<f32>()?);
    Ok(())
}
