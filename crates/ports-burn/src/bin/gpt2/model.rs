//! distilgpt2, with a key-value cache.

use burn::module::Module;
use burn::nn::{Embedding, EmbeddingConfig, LayerNorm, LayerNormConfig};
use burn::nn::{Linear, LinearConfig};
use burn::tensor::activation::{gelu_approximate, softmax};
use burn::tensor::{Bool, Device, Int, Tensor};

const WIDTH: usize = 768;
const HEADS: usize = 12;
const LAYERS: usize = 6;

// ANCHOR: block
/// A layer's keys and values, as batch by heads by time by size.
pub type Cache = Option<[Tensor<4>; 2]>;

#[derive(Module, Debug)]
struct Block {
    ln_1: LayerNorm,
    qkv: Linear,
    out: Linear,
    ln_2: LayerNorm,
    up: Linear,
    down: Linear,
}

impl Block {
    fn new(device: &Device) -> Self {
        let linear = |from, to| LinearConfig::new(from, to).init(device);
        Self {
            ln_1: LayerNormConfig::new(WIDTH).init(device),
            qkv: linear(WIDTH, 3 * WIDTH),
            out: linear(WIDTH, WIDTH),
            ln_2: LayerNormConfig::new(WIDTH).init(device),
            up: linear(WIDTH, 4 * WIDTH),
            down: linear(4 * WIDTH, WIDTH),
        }
    }

    fn attend(
        &self,
        x: Tensor<3>,
        future: Tensor<2, Bool>,
        cache: &mut Cache,
    ) -> Tensor<3> {
        let [batch, time, _] = x.dims();
        let qkv = self.qkv.forward(x).reshape([batch, time, 3 * HEADS, WIDTH / HEADS]);
        let qkv = qkv.swap_dims(1, 2);
        let [q, mut k, mut v] =
            [0, 1, 2].map(|i| qkv.clone().narrow(1, i * HEADS, HEADS));
        if let Some([keys, values]) = cache.take() {
            (k, v) = (Tensor::cat(vec![keys, k], 2), Tensor::cat(vec![values, v], 2));
        }
        *cache = Some([k.clone(), v.clone()]);
        let scores = q.matmul(k.transpose()) / ((WIDTH / HEADS) as f64).sqrt();
        let future = future.expand(scores.dims());
        let weights = softmax(scores.mask_fill(future, f32::NEG_INFINITY), 3);
        self.out
            .forward(weights.matmul(v).swap_dims(1, 2).reshape([batch, time, WIDTH]))
    }

    fn forward(
        &self,
        x: Tensor<3>,
        future: Tensor<2, Bool>,
        cache: &mut Cache,
    ) -> Tensor<3> {
        let x = x.clone() + self.attend(self.ln_1.forward(x), future, cache);
        // The tanh form, which config.json calls gelu_new.
        let hidden = gelu_approximate(self.up.forward(self.ln_2.forward(x.clone())));
        x + self.down.forward(hidden)
    }
}
// ANCHOR_END: block

// ANCHOR: gpt2
#[derive(Module, Debug)]
pub struct Gpt2 {
    wte: Embedding,
    wpe: Embedding,
    h: Vec<Block>,
    ln_f: LayerNorm,
    #[module(skip)]
    pub future: fn(usize, usize, &Device) -> Tensor<2, Bool>,
}

pub fn cache() -> Vec<Cache> {
    vec![None; LAYERS]
}

impl Gpt2 {
    pub fn new(device: &Device) -> Self {
        Self {
            wte: EmbeddingConfig::new(50257, WIDTH).init(device),
            wpe: EmbeddingConfig::new(1024, WIDTH).init(device),
            h: (0..LAYERS).map(|_| Block::new(device)).collect(),
            ln_f: LayerNormConfig::new(WIDTH).init(device),
            future,
        }
    }

    /// The logits for the token after `ids`, whose first has the position `start`.
    pub fn forward(&self, ids: &[u32], start: usize, cache: &mut [Cache]) -> Tensor<1> {
        let table = self.wte.weight.val();
        let (device, time) = (&table.device(), ids.len());
        let positions = Tensor::arange(start as i64..(start + time) as i64, device);
        let words =
            self.wte.forward(Tensor::<1, Int>::from_ints(ids, device).unsqueeze());
        let mut x = words + self.wpe.forward(positions.unsqueeze());
        let future = (self.future)(start, time, device);
        for (block, cache) in self.h.iter().zip(cache) {
            x = block.forward(x, future.clone(), cache);
        }
        let last = self.ln_f.forward(x.narrow(1, time - 1, 1)).reshape([1, WIDTH]);
        last.matmul(table.transpose()).squeeze_dim(0)
    }
}
// ANCHOR_END: gpt2

// ANCHOR: future
/// True for what a new token must not see. The diagonal starts after the cached tokens.
fn future(past: usize, time: usize, device: &Device) -> Tensor<2, Bool> {
    Tensor::tril_mask([time, past + time], past as i64, device)
}
// ANCHOR_END: future
