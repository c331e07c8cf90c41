//! Finding the first layer of MiniLM that differs from PyTorch's.

#[allow(dead_code)] // it needs only a part of the port
#[path = "minilm/input.rs"]
mod input;
#[allow(dead_code)]
#[path = "minilm/model.rs"]
mod model;

use std::collections::HashMap;

use candle_core::{DType, Device, Result, Tensor, safetensors};
use model::{Bert, CONFIG, Config, bias};

// ANCHOR: probe
struct Probe(HashMap<String, Tensor>);

impl Probe {
    fn open(path: &str, device: &Device) -> Result<Self> {
        Ok(Self(safetensors::load(path, device)?))
    }

    /// Prints the largest difference from PyTorch's tensor, and passes ours on.
    fn check(&self, name: &str, ours: Tensor) -> Result<Tensor> {
        let mut errors = (&ours - &self.0[name])?.abs()?;
        if let Some(mask) = self.0.get("attention_mask") {
            let mask = mask.to_dtype(errors.dtype())?.unsqueeze(2)?;
            errors = errors.broadcast_mul(&mask)?;
        }
        let errors = errors.flatten_all()?.to_vec1::<f32>()?;
        // Unlike f32::max, this order does not skip a NaN.
        let worst = errors.into_iter().max_by(f32::total_cmp).unwrap_or(0.);
        println!("{name}: {worst:.6}");
        Ok(ours)
    }
}
// ANCHOR_END: probe

fn main() -> ports_candle::Result {
    ports_candle::cpu_only();
    let vb = input::weights(DType::F32)?;
    let mut bert = Bert::load(vb.clone(), CONFIG)?;
    match ports_candle::case().as_str() {
        "right" | "unmasked" => {}
        "swapped" => {
            // ANCHOR: swapped
            let layer = &mut bert.layers[3];
            std::mem::swap(&mut layer.query, &mut layer.key);
            // ANCHOR_END: swapped
        }
        "gelu" => bert = Bert::load(vb, Config { gelu: Tensor::gelu, ..CONFIG })?,
        other => Err(format!("no case named {other}"))?,
    }

    // ANCHOR: run
    let probe = Probe::open("../../experiments/layers.safetensors", &Device::Cpu)?;
    let ids = &probe.0["input_ids"];
    let bias = bias(&probe.0["attention_mask"], DType::F32)?;
    // ANCHOR_END: run
    let bias =
        if ports_candle::case() == "unmasked" { bias.zeros_like()? } else { bias };
    // ANCHOR: run
    let mut x = probe.check("embeddings", bert.embed(ids)?)?;
    for (i, layer) in bert.layers.iter().enumerate() {
        x = probe
            .check(&format!("encoder.layer.{i}.attention"), layer.attend(&x, &bias)?)?;
        x = probe.check(&format!("encoder.layer.{i}"), layer.feed(&x)?)?;
    }
    // ANCHOR_END: run
    Ok(())
}
