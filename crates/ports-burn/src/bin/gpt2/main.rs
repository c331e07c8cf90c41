//! Greedy text from distilgpt2.

mod generate;
mod model;

use burn::store::ModuleSnapshot;
use burn::tensor::Device;
use burn::tensor::activation::log_softmax;
use generate::{PROMPT, greedy, renamed, tokenizer};
use model::{Gpt2, cache};

fn main() -> ports_burn::Result {
    // ANCHOR: run
    let (mut gpt2, tokenizer) = (Gpt2::new(&Device::flex()), tokenizer()?);
    gpt2.load_from(&mut renamed())?;
    let prompt = tokenizer.encode(PROMPT, true)?.get_ids().to_vec();
    let mut cache = cache();
    let (tokens, logits) =
        greedy(&prompt, 20, |ids, start| gpt2.forward(ids, start, &mut cache));
    // ANCHOR_END: run

    let all = log_softmax(logits.clone(), 1).into_data().try_to_vec::<f32>()?;
    let sample = |row: &[f32]| row.iter().copied().step_by(1000).collect::<Vec<_>>();
    let samples: Vec<_> = all.chunks(logits.dims()[1]).map(sample).collect();
    println!("text: {:?}", tokenizer.decode(&tokens, false)?);
    println!("tokens: {tokens:?}");
    println!("best logits: {:.5?}", logits.max_dim(1).into_data().try_to_vec::<f32>()?);
    println!("log-probabilities: {samples:.5?}");
    Ok(())
}
