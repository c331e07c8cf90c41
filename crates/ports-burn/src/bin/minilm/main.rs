//! Sentence embeddings from all-MiniLM-L6-v2, for a padded batch.

mod input;
mod load;
mod model;

use burn::tensor::{Device, Element, TensorData};
use input::{SENTENCES, batch};
use load::{MODEL, load};
use model::{Bert, EPSILON, padding, pool};
use ports_burn::{Result, folder};

fn main() -> Result {
    ports_burn::cpu_only();
    // ANCHOR: run
    let device = Device::flex();
    let bert = load(Bert::new(EPSILON, &device), &folder(MODEL))?;
    let [ids, mask] = batch(&SENTENCES, &device)?;
    let hidden = bert.forward(ids.clone(), padding(mask.clone()));
    let embeddings = pool(hidden.clone(), mask);
    // ANCHOR_END: run

    let similarity = embeddings.clone().prod_dim(0).sum();
    println!("ids: {:?}", rows::<i32>(ids.into_data()));
    println!("similarity: {:.4}", similarity.into_scalar::<f32>());
    println!("embeddings: {:.6?}", rows::<f32>(embeddings.into_data()));
    println!("first states: {:.6?}", rows::<f32>(hidden.narrow(1, 0, 1).into_data()));
    Ok(())
}

fn rows<E: Element>(data: TensorData) -> Vec<Vec<E>> {
    let flat: Vec<E> = data.iter().collect();
    flat.chunks(flat.len() / data.shape()[0]).map(Vec::from).collect()
}
