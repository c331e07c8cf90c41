//! First attempts at ResNet. Each differs from the finished port in one place.

#[path = "resnet/input.rs"]
mod input;
#[path = "resnet/model.rs"]
mod model;

use burn::module::Module;
use burn::nn::PaddingConfig2d;
use burn::store::ModuleSnapshot;
use burn::tensor::Device;
use input::{image, pixels, remapped, store};
use model::{ResNet, explicit};
use ports_burn::{Result, case};

fn main() -> Result {
    ports_burn::cpu_only();
    let mut device = Device::flex();
    device.seed(0); // for the weights that stay unloaded
    let mut resnet = ResNet::new(explicit, &device);
    if case() == "numbered" {
        let loaded = resnet.load_from(&mut store());
        println!("load error: {}", loaded.err().ok_or("it worked")?);
        return Ok(());
    }
    resnet.load_from(&mut remapped())?;
    let right = resnet.forward(image(pixels(), &device));
    match case().as_str() {
        "partial" => {
            resnet = ResNet::new(explicit, &device);
            // ANCHOR: partial
            let loaded = resnet.load_from(&mut store().allow_partial(true))?;
            // ANCHOR_END: partial
            println!("is_success: {}", loaded.is_success());
            println!("missing: {}", loaded.missing.len());
        }
        "same" => {
            // ANCHOR: same
            resnet = ResNet::new(|_| PaddingConfig2d::Same, &device);
            // ANCHOR_END: same
            resnet.load_from(&mut remapped())?;
        }
        "autodiff" | "valid" => {
            device = device.autodiff();
            resnet = ResNet::new(explicit, &device);
            resnet.load_from(&mut remapped())?;
            if case() == "valid" {
                // ANCHOR: valid
                resnet = resnet.valid();
                // ANCHOR_END: valid
                device = Device::flex();
            }
        }
        other => Err(format!("no case named {other}"))?,
    }
    let logits = resnet.forward(image(pixels(), &device)).into_data();
    let logits = burn::tensor::Tensor::<2>::from_data(logits, &right.device());
    println!(
        "off by: {:.3}",
        (logits.clone() - right).abs().max().into_scalar::<f32>()
    );
    println!("class: {}", logits.argmax(1).into_scalar::<i32>());
    Ok(())
}
