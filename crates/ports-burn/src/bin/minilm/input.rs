//! A batch of sentences.

use burn::tensor::{Device, Int, Tensor, TensorData};
use ports_burn::{Result, folder};
use tokenizers::{Encoding, PaddingParams, Tokenizer, TruncationParams};

use crate::load::MODEL;

pub const SENTENCES: [&str; 2] =
    ["A cat sleeps on the warm roof of a parked car.", "The kitten naps."];

/// The ids, and the mask that is 1 for a token and 0 for padding.
pub fn batch(sentences: &[&str], device: &Device) -> Result<[Tensor<2, Int>; 2]> {
    let mut tokenizer = Tokenizer::from_file(folder(MODEL).join("tokenizer.json"))?;
    let limit = TruncationParams { max_length: 512, ..Default::default() };
    tokenizer.with_truncation(Some(limit))?;
    tokenizer.with_padding(Some(PaddingParams::default())); // to the longest
    let rows = tokenizer.encode_batch(sentences.to_vec(), true)?;
    Ok([Encoding::get_ids, Encoding::get_attention_mask].map(|part| {
        let flat = rows.iter().flat_map(part).copied().collect();
        Tensor::from_ints(TensorData::new(flat, [rows.len(), rows[0].len()]), device)
    }))
}
