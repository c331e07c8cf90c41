//! First attempts at ResNet. Each differs from the finished port in one place.

#[path = "resnet/input.rs"]
mod input;
#[path = "resnet/model.rs"]
mod model;

use candle_core::{DType, Device, Tensor};
use candle_nn::conv2d;
use input::{SIDE, image, normalize, pixels, weights};
use model::ResNet;
use ports_candle::{Result, case};

fn main() -> Result {
    ports_candle::cpu_only();
    let vb = weights()?;
    let mut resnet = ResNet::load(vb.clone())?;
    let x = image(pixels())?;
    let right = x.apply_t(&resnet, false)?;
    let logits = match case().as_str() {
        "bias" => {
            // ANCHOR: bias
            let conv = conv2d(3, 64, 7, Default::default(), vb.pp("conv1"));
            // ANCHOR_END: bias
            println!("load error: {}", conv.err().ok_or("it worked")?);
            return Ok(());
        }
        "pool" => {
            // ANCHOR: pool
            resnet.pool = |x| x.max_pool2d_with_stride(3, 2);
            // ANCHOR_END: pool
            x.apply_t(&resnet, false)?
        }
        "train" => {
            let logits = x.apply_t(&resnet, true)?;
            let later = (x.apply_t(&resnet, false)? - &right)?.abs()?.max_all()?;
            println!("next call off by: {:.3}", later.to_scalar::<f32>()?);
            logits
        }
        "layout" => {
            let pixels = pixels();
            // ANCHOR: layout
            let image = Tensor::from_vec(pixels, (1, 3, SIDE, SIDE), &Device::Cpu)?;
            // ANCHOR_END: layout
            normalize(&image)?.apply_t(&resnet, false)?
        }
        "unnormalized" => {
            let image = Tensor::from_vec(pixels(), (1, SIDE, SIDE, 3), &Device::Cpu)?;
            let image = image.permute((0, 3, 1, 2))?.to_dtype(DType::F32)?;
            (image / 255.)?.apply_t(&resnet, false)?
        }
        other => Err(format!("no case named {other}"))?,
    };
    println!("off by: {:.3}", (&logits - right)?.abs()?.max_all()?.to_scalar::<f32>()?);
    println!("class: {}", logits.squeeze(0)?.argmax(0)?.to_scalar::<u32>()?);
    Ok(())
}
