//! First attempts at MiniLM. Each differs from the finished port in one place.

#[path = "minilm/input.rs"]
mod input;
#[path = "minilm/model.rs"]
mod model;

use candle_core::{DType, Module, Tensor};
use candle_nn::{LayerNormConfig, Linear};
use input::{MODEL, SENTENCES, batch, tokenizer, weights};
use model::{Bert, CONFIG, Config, HEADS, bias, pool};
use ports_candle::{Result, case, folder};
use tokenizers::Tokenizer;

fn main() -> Result {
    ports_candle::cpu_only();
    let bert = Bert::load(weights(DType::F32)?, CONFIG)?;
    let (ids, mask) = batch(&tokenizer()?, &SENTENCES)?;
    let right = bert.forward(&ids, &bias(&mask, DType::F32)?)?;
    let compare = |hidden: &Tensor, embeddings: &Tensor| -> Result {
        let real = mask.to_dtype(DType::F32)?.unsqueeze(2)?;
        let states = (hidden - &right)?.broadcast_mul(&real)?;
        let moved = (embeddings - pool(&right, &mask)?)?;
        println!("states off by: {:.5}", states.abs()?.max_all()?.to_scalar::<f32>()?);
        println!("embeddings off by: {:.5?}", moved.abs()?.max(1)?.to_vec1::<f32>()?);
        Ok(())
    };
    let with = |config| -> Result {
        let bert = Bert::load(weights(DType::F32)?, config)?;
        let hidden = bert.forward(&ids, &bias(&mask, DType::F32)?)?;
        compare(&hidden, &pool(&hidden, &mask)?)
    };

    match case().as_str() {
        "tokenizer" => {
            // ANCHOR: tokenizer
            let plain = Tokenizer::from_file(folder(MODEL).join("tokenizer.json"))?;
            // ANCHOR_END: tokenizer
            for (name, text) in
                [("short", SENTENCES[1]), ("long", &"word ".repeat(200))]
            {
                println!("{name}: {}", plain.encode(text, true)?.len());
                println!("{name}, fixed: {}", tokenizer()?.encode(text, true)?.len());
            }
        }
        "heads" => {
            let (x, layer) = (&bert.embed(&ids)?, &bert.layers[0]);
            let (batch, time) = ids.dims2()?;
            let heads = |linear: &Linear| {
                // ANCHOR: heads
                let split = linear.forward(x)?.reshape((batch, time, HEADS, ()))?;
                split.transpose(1, 2)
                // ANCHOR_END: heads
            };
            let product = heads(&layer.query)?.matmul(&heads(&layer.key)?.t()?);
            println!("matmul error: {}", product.err().ok_or("it worked")?);
        }
        "where_cond" => {
            let (batch, time) = ids.dims2()?;
            let scores =
                Tensor::zeros((batch, HEADS, time, time), DType::F32, ids.device())?;
            // ANCHOR: where_cond
            let low = Tensor::full(f32::NEG_INFINITY, scores.shape(), scores.device())?;
            let masked = mask.reshape((batch, 1, 1, time))?.where_cond(&scores, &low);
            // ANCHOR_END: where_cond
            println!("mask error: {}", masked.err().ok_or("it worked")?);
        }
        "unmasked" => {
            let hidden = bert.forward(&ids, &bias(&mask.ones_like()?, DType::F32)?)?;
            compare(&hidden, &pool(&hidden, &mask)?)?
        }
        "mean" => compare(&right, &pool(&right, &mask.ones_like()?)?)?,
        "half" => {
            let bert = Bert::load(weights(DType::F16)?, CONFIG)?;
            let (batch, time) = ids.dims2()?;
            // ANCHOR: half
            let padding = (1. - mask.to_dtype(DType::F16)?)?;
            let lowest = (padding * f32::MIN as f64)?.reshape((batch, 1, 1, time))?;
            // ANCHOR_END: half
            for (name, bias) in
                [("f32::MIN", lowest), ("log", bias(&mask, DType::F16)?)]
            {
                let hidden = bert.forward(&ids, &bias)?.to_dtype(DType::F32)?;
                let hidden = hidden.flatten_all()?.to_vec1::<f32>()?;
                let nans = hidden.iter().filter(|x| x.is_nan()).count();
                println!("NaN with {name}: {nans} of {}", hidden.len());
            }
        }
        "epsilon" => {
            with(Config { epsilon: LayerNormConfig::default().eps, ..CONFIG })?
        }
        "gelu" => with(Config { gelu: Tensor::gelu, ..CONFIG })?,
        other => Err(format!("no case named {other}"))?,
    }
    Ok(())
}
