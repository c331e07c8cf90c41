//! The logits of timm's resnet18.a1_in1k for one picture.

mod input;
mod model;

use burn::store::ModuleSnapshot;
use burn::tensor::Device;
use input::{image, pixels, remapped};
use model::{ResNet, explicit};

fn main() -> ports_burn::Result {
    ports_burn::cpu_only();
    // ANCHOR: run
    let device = Device::flex();
    let mut resnet = ResNet::new(explicit, &device);
    resnet.load_from(&mut remapped())?;
    let logits = resnet.forward(image(pixels(), &device));
    // ANCHOR_END: run

    println!("class: {}", logits.clone().argmax(1).into_scalar::<i32>());
    println!("logits: {:.6?}", logits.into_data().try_to_vec::<f32>()?);
    Ok(())
}
