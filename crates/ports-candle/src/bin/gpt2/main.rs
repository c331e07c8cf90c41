//! Greedy text from distilgpt2.

mod generate;
mod model;

use candle_core::DType;
use candle_nn::ops::log_softmax;
use generate::{PROMPT, greedy, tokenizer, weights};
use model::{Gpt2, cache};

fn main() -> ports_candle::Result {
    ports_candle::cpu_only();
    // ANCHOR: run
    let (gpt2, tokenizer) = (Gpt2::load(weights()?)?, tokenizer()?);
    let prompt = tokenizer.encode(PROMPT, true)?.get_ids().to_vec();
    let mut cache = cache();
    let (tokens, logits) =
        greedy(&prompt, |ids, start| gpt2.forward(ids, start, &mut cache))?;
    // ANCHOR_END: run

    // In f64, since a sum over the whole vocabulary has errors of its own.
    let logs = log_softmax(&logits.to_dtype(DType::F64)?, 1)?;
    let sample = |row: Vec<f64>| row.into_iter().step_by(1000).collect::<Vec<_>>();
    let samples: Vec<_> = logs.to_vec2()?.into_iter().map(sample).collect();
    println!("text: {:?}", tokenizer.decode(&tokens, false)?);
    println!("tokens: {tokens:?}");
    println!("best logits: {:.5?}", logits.max(1)?.to_vec1::<f32>()?);
    println!("log-probabilities: {samples:.5?}");
    Ok(())
}
