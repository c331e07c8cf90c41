//! How long MiniLM takes for a batch.

#[path = "minilm/input.rs"]
mod input;
#[path = "minilm/model.rs"]
mod model;

use std::time::Instant;

use candle_core::{DType, IndexOp};
use input::{MODEL, SENTENCES, batch, tokenizer, weights};
use model::{Bert, CONFIG, bias, pool};
use ports_candle::{Result, case, folder};
use tokenizers::Tokenizer;

fn main() -> Result {
    ports_candle::cpu_only();
    let bert = Bert::load(weights(DType::F32)?, CONFIG)?;
    let tokenizer = match case().as_str() {
        "padded" => Tokenizer::from_file(folder(MODEL).join("tokenizer.json"))?,
        _ => tokenizer()?,
    };
    let (ids, mask) = batch(&tokenizer, &SENTENCES.repeat(4))?;
    let begun = Instant::now();
    while begun.elapsed().as_secs() < 2 {
        // ANCHOR: time
        let start = Instant::now();
        let embeddings = pool(&bert.forward(&ids, &bias(&mask, DType::F32)?)?, &mask)?;
        let first = embeddings.i((0, 0))?.to_scalar::<f32>()?;
        println!("{} {first}", start.elapsed().as_secs_f64());
        // ANCHOR_END: time
    }
    Ok(())
}
