//! Finding the first layer of MiniLM that differs from PyTorch's.

#[path = "minilm/load.rs"]
mod load;
#[allow(dead_code)] // it needs only a part of the port
#[path = "minilm/model.rs"]
mod model;

use burn::store::{ModuleStore, SafetensorsStore, bridge};
use burn::tensor::{Device, Tensor, TensorData};
use load::{MODEL, load};
use model::{Bert, EPSILON, padding};
use ports_burn::{Result, case, folder};

// ANCHOR: probe
struct Probe(SafetensorsStore);

impl Probe {
    fn open(path: &str) -> Self {
        Self(SafetensorsStore::from_file(path))
    }

    fn get(&mut self, name: &str) -> Result<TensorData> {
        let found =
            self.0.get_tensor(name)?.ok_or(format!("no tensor named {name}"))?;
        Ok(bridge::to_data(found)?)
    }

    /// Prints the largest difference from PyTorch's tensor, and passes ours on.
    fn check<const D: usize>(
        &mut self,
        name: &str,
        ours: Tensor<D>,
    ) -> Result<Tensor<D>> {
        let theirs = Tensor::from_floats(self.get(name)?, &ours.device());
        assert_eq!(ours.dims(), theirs.dims(), "{name}"); // or they would broadcast
        let mut errors = (ours.clone() - theirs).abs();
        if let Ok(mask) = self.get("attention_mask") {
            let mask = Tensor::<2>::from_floats(mask, &ours.device());
            errors = errors * mask.unsqueeze_dim(2);
        }
        let errors = errors.into_data();
        // Unlike f32::max, this order does not skip a NaN.
        let worst = errors.iter::<f32>().max_by(f32::total_cmp).unwrap_or(0.);
        println!("{name}: {worst:.6}");
        Ok(ours)
    }
}
// ANCHOR_END: probe

fn main() -> Result {
    ports_burn::cpu_only();
    let device = Device::flex();
    let epsilon = if case() == "epsilon" { 1e-5 } else { EPSILON };
    let mut bert = load(Bert::new(epsilon, &device), &folder(MODEL))?;
    match case().as_str() {
        "right" | "epsilon" => {}
        "swapped" => {
            let layer = &mut bert.layers[3];
            std::mem::swap(&mut layer.query, &mut layer.key);
        }
        other => Err(format!("no case named {other}"))?,
    }

    // ANCHOR: run
    let mut probe = Probe::open("../../experiments/layers.safetensors");
    let ids = Tensor::from_ints(probe.get("input_ids")?, &device);
    let padding = padding(Tensor::from_ints(probe.get("attention_mask")?, &device));
    let mut x = probe.check("embeddings", bert.embed(ids))?;
    for (i, layer) in bert.layers.iter().enumerate() {
        let attended = layer.attend(x, padding.clone());
        x = probe.check(&format!("encoder.layer.{i}.attention"), attended)?;
        x = probe.check(&format!("encoder.layer.{i}"), layer.feed(x))?;
    }
    // ANCHOR_END: run
    Ok(())
}
