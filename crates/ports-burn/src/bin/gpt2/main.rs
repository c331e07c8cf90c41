//! Greedy text from distilgpt2.

mod generate;
mod model;

use burn::store::ModuleSnapshot;
use burn::tensor::activation::log_softmax;
use burn::tensor::{DType, Device};
use generate::{PROMPT, greedy, renamed, tokenizer};
use model::{Gpt2, cache};

fn main() -> ports_burn::Result {
    ports_burn::cpu_only();
    // ANCHOR: run
    let (mut gpt2, tokenizer) = (Gpt2::new(&Device::flex()), tokenizer()?);
    gpt2.load_from(&mut renamed())?;
    let prompt = tokenizer.encode(PROMPT, true)?.get_ids().to_vec();
    let mut cache = cache();
    let (tokens, logits) =
        greedy(&prompt, 20, |ids, start| gpt2.forward(ids, start, &mut cache));
    // ANCHOR_END: run

    // In f64, since a sum over the whole vocabulary has errors of its own.
    let logs = log_softmax(logits.clone().cast(DType::F64), 1);
    let all = logs.into_data().try_to_vec::<f64>()?;
    let sample = |row: &[f64]| row.iter().copied().step_by(1000).collect::<Vec<_>>();
    let samples: Vec<_> = all.chunks(logits.dims()[1]).map(sample).collect();
    println!("text: {:?}", tokenizer.decode(&tokens, false)?);
    println!("tokens: {tokens:?}");
    println!("best logits: {:.5?}", logits.max_dim(1).into_data().try_to_vec::<f32>()?);
    println!("log-probabilities: {samples:.5?}");
    Ok(())
}
