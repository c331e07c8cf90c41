//! How long MiniLM takes for a batch.

#[path = "minilm/input.rs"]
mod input;
#[path = "minilm/load.rs"]
mod load;
#[path = "minilm/model.rs"]
mod model;

use std::time::Instant;

use burn::tensor::Device;
use input::{SENTENCES, batch};
use load::{MODEL, load};
use model::{Bert, EPSILON, padding, pool};
use ports_burn::{Result, folder};

fn main() -> Result {
    ports_burn::cpu_only();
    let device = Device::flex();
    let bert = load(Bert::new(EPSILON, &device), &folder(MODEL))?;
    let [ids, mask] = batch(&SENTENCES.repeat(4), &device)?;
    let begun = Instant::now();
    while begun.elapsed().as_secs() < 2 {
        let start = Instant::now();
        let hidden = bert.forward(ids.clone(), padding(mask.clone()));
        let first = pool(hidden, mask.clone()).slice([0..1, 0..1]).into_scalar::<f32>();
        println!("{} {first}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
