//! The checkpoint, and greedy generation.

use burn::store::SafetensorsStore;
use burn::tensor::Tensor;
use ports_burn::{Result, folder};
use tokenizers::Tokenizer;

const MODEL: &str = "distilbert/distilgpt2";
pub const PROMPT: &str = "The best way to learn a new language is";

// ANCHOR: store
pub fn store() -> SafetensorsStore {
    SafetensorsStore::from_file(folder(MODEL).join("model.safetensors"))
        .with_key_remapping(r"^transformer\.", "")
        .with_key_remapping(r"attn\.c_attn", "qkv")
        .with_key_remapping(r"attn\.c_proj", "out")
        .with_key_remapping(r"mlp\.c_fc", "up")
        .with_key_remapping(r"mlp\.c_proj", "down")
}
// ANCHOR_END: store

// ANCHOR: renamed
/// What the adapter would do for the norms, without what it would do to each `Linear`.
pub fn renamed() -> SafetensorsStore {
    store()
        .with_key_remapping(r"(ln_\w)\.weight", "$1.gamma")
        .with_key_remapping(r"(ln_\w)\.bias", "$1.beta")
}
// ANCHOR_END: renamed

pub fn tokenizer() -> Result<Tokenizer> {
    Tokenizer::from_file(folder(MODEL).join("tokenizer.json"))
}

// ANCHOR: greedy
/// The new tokens, and the logits from which each was chosen.
pub fn greedy(
    prompt: &[u32],
    count: usize,
    mut forward: impl FnMut(&[u32], usize) -> Tensor<1>,
) -> (Vec<u32>, Tensor<2>) {
    let (mut ids, mut start, mut steps) = (prompt.to_vec(), 0, Vec::new());
    for _ in 0..count {
        let logits = forward(&ids[start..], start); // only what the cache has not seen
        start = ids.len();
        ids.push(logits.clone().argmax(0).into_scalar());
        steps.push(logits);
    }
    (ids.split_off(prompt.len()), Tensor::stack(steps, 0))
}
// ANCHOR_END: greedy
