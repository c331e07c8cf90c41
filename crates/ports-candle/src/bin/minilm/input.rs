//! The checkpoint, and a batch of sentences.

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use ports_candle::{Result, folder};
use tokenizers::{PaddingParams, Tokenizer, TruncationParams};

pub const MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
pub const SENTENCES: [&str; 2] =
    ["A cat sleeps on the warm roof of a parked car.", "The kitten naps."];

// ANCHOR: weights
pub fn weights(dtype: DType) -> Result<VarBuilder<'static>> {
    let file = std::fs::read(folder(MODEL).join("model.safetensors"))?;
    Ok(VarBuilder::from_buffered_safetensors(file, dtype, &Device::Cpu)?)
}
// ANCHOR_END: weights

// ANCHOR: tokenizer
pub fn tokenizer() -> Result<Tokenizer> {
    let mut tokenizer = Tokenizer::from_file(folder(MODEL).join("tokenizer.json"))?;
    let limit = TruncationParams { max_length: 512, ..Default::default() };
    tokenizer.with_truncation(Some(limit))?;
    tokenizer.with_padding(Some(PaddingParams::default())); // to the longest
    Ok(tokenizer)
}
// ANCHOR_END: tokenizer

/// The ids, and the mask that is 1 for a token and 0 for padding.
pub fn batch(tokenizer: &Tokenizer, sentences: &[&str]) -> Result<(Tensor, Tensor)> {
    let rows = tokenizer.encode_batch(sentences.to_vec(), true)?;
    let ids: Vec<_> = rows.iter().map(|row| row.get_ids()).collect();
    let mask: Vec<_> = rows.iter().map(|row| row.get_attention_mask()).collect();
    Ok((Tensor::new(ids, &Device::Cpu)?, Tensor::new(mask, &Device::Cpu)?))
}
