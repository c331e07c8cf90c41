//! First attempts at distilgpt2. Each differs from the finished port in one place.

#[path = "gpt2/generate.rs"]
mod generate;
#[path = "gpt2/model.rs"]
mod model;

use burn::store::{ModuleSnapshot, PyTorchToBurnAdapter};
use burn::tensor::{Device, Tensor};
use generate::{PROMPT, greedy, renamed, store, tokenizer};
use model::{Gpt2, cache};
use ports_burn::{Result, case};

fn main() -> Result {
    ports_burn::cpu_only();
    let (mut gpt2, tokenizer) = (Gpt2::new(&Device::flex()), tokenizer()?);
    match case().as_str() {
        "adapter" => {
            // ANCHOR: adapter
            let mut store = store().with_from_adapter(PyTorchToBurnAdapter);
            let loaded = gpt2.load_from(&mut store);
            // ANCHOR_END: adapter
            let error = loaded.err().ok_or("it worked")?.to_string();
            // The same follows for every layer.
            let (first, _) = error.split_once(", ShapeMismatch").ok_or("only one")?;
            println!("load error: {first}");
            println!("tensors named: {}", error.matches("ShapeMismatch").count());
            println!("names out.weight: {}", error.contains("out.weight"));
        }
        "offset" => {
            gpt2.load_from(&mut renamed())?;
            // ANCHOR: offset
            gpt2.future =
                |past, time, device| Tensor::tril_mask([time, past + time], 0, device);
            // ANCHOR_END: offset
            let prompt = tokenizer.encode(PROMPT, true)?.get_ids().to_vec();
            let mut cache = cache();
            let (tokens, _) =
                greedy(&prompt, 5, |ids, start| gpt2.forward(ids, start, &mut cache));
            println!("text: {:?}", tokenizer.decode(&tokens, false)?);
            println!("tokens: {tokens:?}");
        }
        other => Err(format!("no case named {other}"))?,
    }
    Ok(())
}
