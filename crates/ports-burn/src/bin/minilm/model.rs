//! The encoder of all-MiniLM-L6-v2, a small BERT.

use burn::module::Module;
use burn::nn::{Embedding, EmbeddingConfig, LayerNorm, LayerNormConfig};
use burn::nn::{Linear, LinearConfig};
use burn::tensor::activation::{gelu, softmax};
use burn::tensor::{Bool, Device, Int, Tensor};

// From the model's config.json.
const WIDTH: usize = 384;
const HEADS: usize = 12;
pub const EPSILON: f64 = 1e-12;

// ANCHOR: layer
#[derive(Module, Debug)]
pub struct Layer {
    pub query: Linear,
    pub key: Linear,
    value: Linear,
    out: Linear,
    norm1: LayerNorm,
    up: Linear,
    down: Linear,
    norm2: LayerNorm,
}

impl Layer {
    fn new(epsilon: f64, device: &Device) -> Self {
        let linear = |from, to| LinearConfig::new(from, to).init(device);
        let norm = || LayerNormConfig::new(WIDTH).with_epsilon(epsilon).init(device);
        Self {
            query: linear(WIDTH, WIDTH),
            key: linear(WIDTH, WIDTH),
            value: linear(WIDTH, WIDTH),
            out: linear(WIDTH, WIDTH),
            norm1: norm(),
            up: linear(WIDTH, 4 * WIDTH),
            down: linear(4 * WIDTH, WIDTH),
            norm2: norm(),
        }
    }

    pub fn attend(&self, x: Tensor<3>, padding: Tensor<4, Bool>) -> Tensor<3> {
        let [batch, time, _] = x.dims();
        let [q, k, v] = [&self.query, &self.key, &self.value].map(|linear| {
            let split =
                linear.forward(x.clone()).reshape([batch, time, HEADS, WIDTH / HEADS]);
            split.swap_dims(1, 2)
        });
        let scores = q.matmul(k.transpose()) / ((WIDTH / HEADS) as f64).sqrt();
        let padding = padding.expand(scores.dims());
        let weights = softmax(scores.mask_fill(padding, f32::NEG_INFINITY), 3);
        let mixed = weights.matmul(v).swap_dims(1, 2).reshape([batch, time, WIDTH]);
        self.norm1.forward(x + self.out.forward(mixed))
    }

    pub fn feed(&self, x: Tensor<3>) -> Tensor<3> {
        let hidden = gelu(self.up.forward(x.clone()));
        self.norm2.forward(x + self.down.forward(hidden))
    }
}
// ANCHOR_END: layer

// ANCHOR: bert
#[derive(Module, Debug)]
pub struct Bert {
    word: Embedding,
    position: Embedding,
    token_type: Embedding,
    norm: LayerNorm,
    pub layers: Vec<Layer>,
}

impl Bert {
    pub fn new(epsilon: f64, device: &Device) -> Self {
        let table = |rows| EmbeddingConfig::new(rows, WIDTH).init(device);
        Self {
            word: table(30522),
            position: table(512),
            token_type: table(2),
            norm: LayerNormConfig::new(WIDTH).with_epsilon(epsilon).init(device),
            layers: (0..6).map(|_| Layer::new(epsilon, device)).collect(),
        }
    }

    pub fn embed(&self, ids: Tensor<2, Int>) -> Tensor<3> {
        let positions = Tensor::arange(0..ids.dims()[1] as i64, &ids.device());
        // Every token of a single sentence has the type 0.
        let x = self.token_type.forward(ids.zeros_like()) + self.word.forward(ids);
        self.norm.forward(x + self.position.forward(positions.unsqueeze()))
    }

    pub fn forward(&self, ids: Tensor<2, Int>, padding: Tensor<4, Bool>) -> Tensor<3> {
        let step = |x, layer: &Layer| layer.feed(layer.attend(x, padding.clone()));
        self.layers.iter().fold(self.embed(ids), step)
    }
}
// ANCHOR_END: bert

// ANCHOR: padding
/// True for the keys to hide, as batch by 1 by 1 by time.
pub fn padding(mask: Tensor<2, Int>) -> Tensor<4, Bool> {
    mask.equal_elem(0).unsqueeze_dims(&[1, 2])
}
// ANCHOR_END: padding

// ANCHOR: pool
/// The mean of each sentence's own tokens, scaled to length 1.
pub fn pool(hidden: Tensor<3>, mask: Tensor<2, Int>) -> Tensor<2> {
    let mask = mask.float().unsqueeze_dim::<3>(2);
    let mean =
        ((hidden * mask.clone()).sum_dim(1) / mask.sum_dim(1)).squeeze_dim::<2>(1);
    mean.clone() / mean.square().sum_dim(1).sqrt()
}
// ANCHOR_END: pool
