//! First attempts at distilgpt2. Each differs from the finished port in one place.

#[path = "gpt2/generate.rs"]
mod generate;
#[path = "gpt2/model.rs"]
mod model;

use burn::store::{ModuleSnapshot, PyTorchToBurnAdapter};
use burn::tensor::activation::gelu;
use burn::tensor::{Device, Tensor};
use generate::{PROMPT, greedy, renamed, store, tokenizer};
use model::{Gpt2, cache};
use ports_burn::{Result, case};

fn main() -> Result {
    let (mut gpt2, tokenizer) = (Gpt2::new(&Device::flex()), tokenizer()?);
    if case() == "adapter" {
        // ANCHOR: adapter
        let loaded =
            gpt2.load_from(&mut store().with_from_adapter(PyTorchToBurnAdapter));
        // ANCHOR_END: adapter
        println!("load error: {}", loaded.err().ok_or("it worked")?);
        return Ok(());
    }
    gpt2.load_from(&mut renamed())?;
    let prompt = tokenizer.encode(PROMPT, true)?.get_ids().to_vec();
    let right = gpt2.forward(&prompt, 0, &mut cache());
    match case().as_str() {
        "erf" => gpt2.h.iter_mut().for_each(|block| block.gelu = gelu),
        "offset" => {
            // ANCHOR: offset
            gpt2.future =
                |past, time, device| Tensor::tril_mask([time, past + time], 0, device);
            // ANCHOR_END: offset
        }
        other => Err(format!("no case named {other}"))?,
    }
    let mut cache = cache();
    let (tokens, logits) =
        greedy(&prompt, |ids, start| gpt2.forward(ids, start, &mut cache));
    let moved = (logits.narrow(0, 0, 1).squeeze_dim(0) - right).abs().max();
    println!("text: {:?}", tokenizer.decode(&tokens, false)?);
    println!("first logits off by: {:.3}", moved.into_scalar::<f32>());
    println!("tokens: {tokens:?}");
    Ok(())
}
