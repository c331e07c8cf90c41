//! The logits of timm's resnet18.a1_in1k for one picture.

mod input;
mod model;

use input::{image, pixels, weights};
use model::ResNet;

fn main() -> ports_candle::Result {
    ports_candle::cpu_only();
    // ANCHOR: run
    let resnet = ResNet::load(weights()?)?;
    let logits = image(pixels())?.apply_t(&resnet, false)?.squeeze(0)?;
    // ANCHOR_END: run

    println!("class: {}", logits.argmax(0)?.to_scalar::<u32>()?);
    println!("logits: {:.6?}", logits.to_vec1::<f32>()?);
    Ok(())
}
