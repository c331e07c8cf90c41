//! Sentence embeddings from all-MiniLM-L6-v2, for a padded batch.

mod input;
mod model;

use candle_core::{DType, IndexOp};
use input::{SENTENCES, batch, tokenizer, weights};
use model::{Bert, CONFIG, bias, pool};

fn main() -> ports_candle::Result {
    ports_candle::cpu_only();
    // ANCHOR: run
    let bert = Bert::load(weights(DType::F32)?, CONFIG)?;
    let (ids, mask) = batch(&tokenizer()?, &SENTENCES)?;
    let hidden = bert.forward(&ids, &bias(&mask, DType::F32)?)?;
    let embeddings = pool(&hidden, &mask)?;
    // ANCHOR_END: run

    let similarity = (embeddings.i(0)? * embeddings.i(1)?)?.sum_all()?;
    println!("ids: {:?}", ids.to_vec2::<u32>()?);
    println!("similarity: {:.4}", similarity.to_scalar::<f32>()?);
    println!("embeddings: {:.6?}", embeddings.to_vec2::<f32>()?);
    println!("first states: {:.6?}", hidden.i((.., 0))?.to_vec2::<f32>()?);
    Ok(())
}
