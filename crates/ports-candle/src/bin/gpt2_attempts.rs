//! First attempts at distilgpt2. Each differs from the finished port in one place.

#[path = "gpt2/generate.rs"]
mod generate;
#[path = "gpt2/model.rs"]
mod model;

use candle_core::{DType, Tensor};
use candle_nn::{linear, linear_no_bias};
use generate::{PROMPT, greedy, tokenizer, weights};
use model::{Gpt2, WIDTH, WORDS, cache};
use ports_candle::{Result, case};

fn main() -> Result {
    ports_candle::cpu_only();
    let (vb, tokenizer) = (weights()?, tokenizer()?);
    let prompt = tokenizer.encode(PROMPT, true)?.get_ids().to_vec();
    let (mut gpt2, mut cache) = (Gpt2::load(vb.clone())?, cache());
    let right = gpt2.forward(&prompt, 0, &mut model::cache())?;
    match case().as_str() {
        "load" => {
            // ANCHOR: load
            let qkv = linear(WIDTH, 3 * WIDTH, vb.pp("transformer.h.0.attn.c_attn"));
            let head = linear_no_bias(WIDTH, WORDS, vb.pp("lm_head"));
            // ANCHOR_END: load
            println!("qkv error: {}", qkv.err().ok_or("it worked")?);
            println!("head error: {}", head.err().ok_or("it worked")?);
            return Ok(());
        }
        "chunks" => {
            let (first, second) = prompt.split_at(5);
            let mut in_two = |gpt2: &Gpt2| {
                cache.iter_mut().for_each(|layer| layer.reset());
                gpt2.forward(first, 0, &mut cache)?;
                gpt2.forward(second, first.len(), &mut cache)
            };
            let moved = (in_two(&gpt2)? - right)?.abs()?.max_all()?;
            // ANCHOR: triangle
            gpt2.causal =
                |_, time, device| Tensor::tril2(time, DType::F32, device)?.log();
            // ANCHOR_END: triangle
            println!("mask error: {}", in_two(&gpt2).err().ok_or("it worked")?);
            println!("fixed, off by: {:.3}", moved.to_scalar::<f32>()?);
            return Ok(());
        }
        "square" => {
            for (i, block) in gpt2.blocks.iter_mut().enumerate() {
                let vb = vb.pp(format!("transformer.h.{i}"));
                block.out = linear(WIDTH, WIDTH, vb.pp("attn.c_proj"))?;
            }
        }
        "erf" => gpt2.blocks.iter_mut().for_each(|block| block.gelu = Tensor::gelu_erf),
        "unmasked" => gpt2.causal = |_, _, device| Tensor::zeros(1, DType::F32, device),
        "reused" => {
            let earlier = tokenizer.encode("Bake the bread for an hour.", true)?;
            gpt2.forward(earlier.get_ids(), 0, &mut cache)?;
        }
        "position" => {}
        other => Err(format!("no case named {other}"))?,
    }
    let (tokens, logits) = if case() == "position" {
        // ANCHOR: position
        greedy(&prompt, |ids, _| gpt2.forward(ids, 0, &mut cache))?
        // ANCHOR_END: position
    } else {
        greedy(&prompt, |ids, start| gpt2.forward(ids, start, &mut cache))?
    };
    let moved = (logits.get(0)? - right)?.abs()?.max_all()?;
    println!("text: {:?}", tokenizer.decode(&tokens, false)?);
    println!("first logits off by: {:.3}", moved.to_scalar::<f32>()?);
    println!("tokens: {tokens:?}");
    Ok(())
}
