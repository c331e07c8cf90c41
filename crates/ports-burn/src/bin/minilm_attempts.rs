//! First attempts at MiniLM. Each differs from the finished port in one place.

#[path = "minilm/input.rs"]
mod input;
#[path = "minilm/load.rs"]
mod load;
#[path = "minilm/model.rs"]
mod model;

use burn::nn::LayerNormConfig;
use burn::tensor::Device;
use input::{SENTENCES, batch};
use load::{MODEL, load};
use model::{Bert, EPSILON, padding, pool};
use ports_burn::{Result, case, folder};

fn main() -> Result {
    ports_burn::cpu_only();
    let device = Device::flex();
    let bert = load(Bert::new(EPSILON, &device), &folder(MODEL))?;
    let [ids, mask] = batch(&SENTENCES, &device)?;
    let right = bert.forward(ids.clone(), padding(mask.clone()));
    let hidden = match case().as_str() {
        "inverted" => {
            let mask = mask.clone();
            // ANCHOR: inverted
            let padding = mask.bool().unsqueeze_dims(&[1, 2]);
            // ANCHOR_END: inverted
            bert.forward(ids, padding)
        }
        "unsqueeze" => {
            let mask = mask.clone();
            // ANCHOR: unsqueeze
            let padding = mask.equal_elem(0).unsqueeze::<4>();
            // ANCHOR_END: unsqueeze
            bert.forward(ids, padding)
        }
        "epsilon" => {
            let bert = Bert::new(LayerNormConfig::new(1).epsilon, &device);
            load(bert, &folder(MODEL))?.forward(ids, padding(mask.clone()))
        }
        other => Err(format!("no case named {other}"))?,
    };
    let real = mask.clone().float().unsqueeze_dim(2);
    let states = ((hidden.clone() - right.clone()) * real).abs().max();
    let moved = (pool(hidden, mask.clone()) - pool(right, mask)).abs().max_dim(1);
    println!("states off by: {:.5}", states.into_scalar::<f32>());
    println!("embeddings off by: {:.5?}", moved.into_data().try_to_vec::<f32>()?);
    Ok(())
}
