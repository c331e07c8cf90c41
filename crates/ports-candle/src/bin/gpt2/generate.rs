//! The checkpoint, and greedy generation.

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use ports_candle::{Result, folder};
use tokenizers::Tokenizer;

const MODEL: &str = "distilbert/distilgpt2";
pub const PROMPT: &str = "The best way to learn a new language is";

pub fn weights() -> Result<VarBuilder<'static>> {
    let file = std::fs::read(folder(MODEL).join("model.safetensors"))?;
    Ok(VarBuilder::from_buffered_safetensors(file, DType::F32, &Device::Cpu)?)
}

pub fn tokenizer() -> Result<Tokenizer> {
    Tokenizer::from_file(folder(MODEL).join("tokenizer.json"))
}

// ANCHOR: greedy
/// 20 tokens, and the logits from which each was chosen.
pub fn greedy(
    prompt: &[u32],
    mut forward: impl FnMut(&[u32], usize) -> candle_core::Result<Tensor>,
) -> Result<(Vec<u32>, Tensor)> {
    let (mut ids, mut start, mut steps) = (prompt.to_vec(), 0, Vec::new());
    for _ in 0..20 {
        let logits = forward(&ids[start..], start)?; // only what the cache has not seen
        start = ids.len();
        ids.push(logits.argmax(0)?.to_scalar()?);
        steps.push(logits);
    }
    Ok((ids.split_off(prompt.len()), Tensor::stack(&steps, 0)?))
}
// ANCHOR_END: greedy
