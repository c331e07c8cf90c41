//! distilgpt2, with a key-value cache.

use candle_core::{Device, IndexOp, Result, Tensor};
use candle_nn::kv_cache::ConcatKvCache;
use candle_nn::{Embedding, LayerNorm, Linear, VarBuilder, embedding, layer_norm, ops};

pub const WIDTH: usize = 768;
pub const WORDS: usize = 50257;
const HEADS: usize = 12;
const LAYERS: usize = 6;

// ANCHOR: conv1d
/// transformers' `Conv1D` is a `Linear` whose weight is input by output.
fn conv1d(from: usize, to: usize, vb: VarBuilder) -> Result<Linear> {
    Ok(Linear::new(vb.get((from, to), "weight")?.t()?, Some(vb.get(to, "bias")?)))
}
// ANCHOR_END: conv1d

// ANCHOR: block
pub struct Block {
    ln_1: LayerNorm,
    qkv: Linear,
    pub out: Linear,
    ln_2: LayerNorm,
    up: Linear,
    pub gelu: fn(&Tensor) -> Result<Tensor>,
    down: Linear,
}

impl Block {
    fn load(vb: VarBuilder) -> Result<Self> {
        Ok(Self {
            ln_1: layer_norm(WIDTH, 1e-5, vb.pp("ln_1"))?,
            qkv: conv1d(WIDTH, 3 * WIDTH, vb.pp("attn.c_attn"))?,
            out: conv1d(WIDTH, WIDTH, vb.pp("attn.c_proj"))?,
            ln_2: layer_norm(WIDTH, 1e-5, vb.pp("ln_2"))?,
            up: conv1d(WIDTH, 4 * WIDTH, vb.pp("mlp.c_fc"))?,
            gelu: Tensor::gelu, // the tanh form, which config.json calls gelu_new
            down: conv1d(4 * WIDTH, WIDTH, vb.pp("mlp.c_proj"))?,
        })
    }

    fn attend(
        &self,
        x: &Tensor,
        bias: &Tensor,
        cache: &mut ConcatKvCache,
    ) -> Result<Tensor> {
        let (batch, time, _) = x.dims3()?;
        let qkv = x.apply(&self.qkv)?.reshape((batch, time, 3, HEADS, ()))?;
        let qkv = qkv.permute((2, 0, 3, 1, 4))?.contiguous()?;
        let (k, v) = cache.append(&qkv.i(1)?, &qkv.i(2)?)?;
        let scores = (qkv.i(0)?.matmul(&k.t()?)? / ((WIDTH / HEADS) as f64).sqrt())?;
        let weights = ops::softmax_last_dim(&scores.broadcast_add(bias)?)?;
        weights.matmul(&v)?.transpose(1, 2)?.reshape(x.shape())?.apply(&self.out)
    }

    fn forward(
        &self,
        x: &Tensor,
        bias: &Tensor,
        cache: &mut ConcatKvCache,
    ) -> Result<Tensor> {
        let x = (x + self.attend(&x.apply(&self.ln_1)?, bias, cache)?)?;
        &x + (self.gelu)(&x.apply(&self.ln_2)?.apply(&self.up)?)?.apply(&self.down)?
    }
}
// ANCHOR_END: block

// ANCHOR: gpt2
pub struct Gpt2 {
    words: Embedding,
    positions: Embedding,
    pub blocks: Vec<Block>,
    norm: LayerNorm,
    pub causal: fn(usize, usize, &Device) -> Result<Tensor>,
}

/// Each layer's keys and values, as batch by heads by time by size.
pub fn cache() -> Vec<ConcatKvCache> {
    vec![ConcatKvCache::new(2); LAYERS]
}

impl Gpt2 {
    pub fn load(vb: VarBuilder) -> Result<Self> {
        let vb = vb.pp("transformer");
        let blocks = (0..LAYERS).map(|i| Block::load(vb.pp("h").pp(i)));
        Ok(Self {
            words: embedding(WORDS, WIDTH, vb.pp("wte"))?,
            positions: embedding(1024, WIDTH, vb.pp("wpe"))?,
            blocks: blocks.collect::<Result<_>>()?,
            norm: layer_norm(WIDTH, 1e-5, vb.pp("ln_f"))?,
            causal,
        })
    }

    /// The logits for the token after `ids`, whose first has the position `start`.
    pub fn forward(
        &self,
        ids: &[u32],
        start: usize,
        cache: &mut [ConcatKvCache],
    ) -> Result<Tensor> {
        let device = self.words.embeddings().device();
        let positions =
            Tensor::arange(start as u32, (start + ids.len()) as u32, device)?;
        let words = Tensor::new(ids, device)?.apply(&self.words)?;
        let mut x = (words + positions.apply(&self.positions)?)?.unsqueeze(0)?;
        let bias = (self.causal)(cache[0].current_seq_len(), ids.len(), device)?;
        for (block, cache) in self.blocks.iter().zip(cache) {
            x = block.forward(&x, &bias, cache)?;
        }
        let last = x.i((.., ids.len() - 1))?.apply(&self.norm)?;
        // ANCHOR: head
        last.matmul(&self.words.embeddings().t()?)?.squeeze(0)
        // ANCHOR_END: head
    }
}
// ANCHOR_END: gpt2

// ANCHOR: causal
/// The new tokens' rows of the whole triangle: 0 for what they see, and -inf for the rest.
fn causal(past: usize, time: usize, device: &Device) -> Result<Tensor> {
    let seen = Tensor::tril2(past + time, candle_core::DType::F32, device)?;
    seen.narrow(0, past, time)?.log()
}
// ANCHOR_END: causal
