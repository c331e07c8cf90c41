//! The encoder of all-MiniLM-L6-v2, a small BERT.

use candle_core::{DType, Module, Result, Tensor};
use candle_nn::{Embedding, LayerNorm, Linear, VarBuilder};
use candle_nn::{embedding, layer_norm, linear, ops};

// ANCHOR: config
// From the model's config.json.
pub const WIDTH: usize = 384;
pub const HEADS: usize = 12;
pub const CONFIG: Config = Config { epsilon: 1e-12, gelu: Tensor::gelu_erf };

#[derive(Clone, Copy)]
pub struct Config {
    pub epsilon: f64,
    pub gelu: fn(&Tensor) -> Result<Tensor>,
}
// ANCHOR_END: config

// ANCHOR: layer
pub struct Layer {
    pub query: Linear,
    pub key: Linear,
    pub value: Linear,
    out: Linear,
    norm1: LayerNorm,
    up: Linear,
    down: Linear,
    norm2: LayerNorm,
    config: Config,
}

impl Layer {
    fn load(vb: VarBuilder, config: Config) -> Result<Self> {
        let norm = |name| layer_norm(WIDTH, config.epsilon, vb.pp(name));
        Ok(Self {
            query: linear(WIDTH, WIDTH, vb.pp("attention.self.query"))?,
            key: linear(WIDTH, WIDTH, vb.pp("attention.self.key"))?,
            value: linear(WIDTH, WIDTH, vb.pp("attention.self.value"))?,
            out: linear(WIDTH, WIDTH, vb.pp("attention.output.dense"))?,
            norm1: norm("attention.output.LayerNorm")?,
            up: linear(WIDTH, 4 * WIDTH, vb.pp("intermediate.dense"))?,
            down: linear(4 * WIDTH, WIDTH, vb.pp("output.dense"))?,
            norm2: norm("output.LayerNorm")?,
            config,
        })
    }

    pub fn attend(&self, x: &Tensor, bias: &Tensor) -> Result<Tensor> {
        let (batch, time, _) = x.dims3()?;
        let heads = |linear: &Linear| {
            // ANCHOR: heads
            let split = linear.forward(x)?.reshape((batch, time, HEADS, ()))?;
            split.transpose(1, 2)?.contiguous()
            // ANCHOR_END: heads
        };
        let (q, k, v) = (heads(&self.query)?, heads(&self.key)?, heads(&self.value)?);
        let scores = (q.matmul(&k.t()?)? / ((WIDTH / HEADS) as f64).sqrt())?;
        let weights = ops::softmax_last_dim(&scores.broadcast_add(bias)?)?;
        let mixed = weights.matmul(&v)?.transpose(1, 2)?.reshape(x.shape())?;
        (x + mixed.apply(&self.out)?)?.apply(&self.norm1)
    }

    pub fn feed(&self, x: &Tensor) -> Result<Tensor> {
        let hidden = (self.config.gelu)(&x.apply(&self.up)?)?;
        (x + hidden.apply(&self.down)?)?.apply(&self.norm2)
    }
}
// ANCHOR_END: layer

// ANCHOR: bert
pub struct Bert {
    words: Embedding,
    positions: Embedding,
    types: Embedding,
    norm: LayerNorm,
    pub layers: Vec<Layer>,
}

impl Bert {
    pub fn load(vb: VarBuilder, config: Config) -> Result<Self> {
        let (tables, layers) = (vb.pp("embeddings"), vb.pp("encoder.layer"));
        let layers = (0..6).map(|i| Layer::load(layers.pp(i), config));
        Ok(Self {
            words: embedding(30522, WIDTH, tables.pp("word_embeddings"))?,
            positions: embedding(512, WIDTH, tables.pp("position_embeddings"))?,
            types: embedding(2, WIDTH, tables.pp("token_type_embeddings"))?,
            norm: layer_norm(WIDTH, config.epsilon, tables.pp("LayerNorm"))?,
            layers: layers.collect::<Result<_>>()?,
        })
    }

    pub fn embed(&self, ids: &Tensor) -> Result<Tensor> {
        let positions = Tensor::arange(0, ids.dim(1)? as u32, ids.device())?;
        // Every token of a single sentence has the type 0.
        let x = (ids.apply(&self.words)? + ids.zeros_like()?.apply(&self.types)?)?;
        x.broadcast_add(&positions.apply(&self.positions)?)?.apply(&self.norm)
    }

    pub fn forward(&self, ids: &Tensor, bias: &Tensor) -> Result<Tensor> {
        let mut x = self.embed(ids)?;
        for layer in &self.layers {
            x = layer.feed(&layer.attend(&x, bias)?)?;
        }
        Ok(x)
    }
}
// ANCHOR_END: bert

// ANCHOR: bias
/// The logarithm of the mask is 0 for a token, and -inf for padding.
pub fn bias(mask: &Tensor, dtype: DType) -> Result<Tensor> {
    let (batch, time) = mask.dims2()?;
    mask.to_dtype(dtype)?.log()?.reshape((batch, 1, 1, time))
}
// ANCHOR_END: bias

// ANCHOR: pool
/// The mean of each sentence's own tokens, scaled to length 1.
pub fn pool(hidden: &Tensor, mask: &Tensor) -> Result<Tensor> {
    let mask = mask.to_dtype(hidden.dtype())?.unsqueeze(2)?;
    let mean = hidden.broadcast_mul(&mask)?.sum(1)?.broadcast_div(&mask.sum(1)?)?;
    mean.broadcast_div(&mean.sqr()?.sum_keepdim(1)?.sqrt()?)
}
// ANCHOR_END: pool
