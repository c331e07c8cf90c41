//! The checkpoint, and a picture.

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use ports_candle::{Result, folder};

pub const SIDE: usize = 224;

pub fn weights() -> Result<VarBuilder<'static>> {
    let file =
        std::fs::read(folder("timm/resnet18.a1_in1k").join("model.safetensors"))?;
    Ok(VarBuilder::from_buffered_safetensors(file, DType::F32, &Device::Cpu)?)
}

/// Coloured rings, as an image decoder gives them: row by row, with three bytes a pixel.
pub fn pixels() -> Vec<u8> {
    let pixel = |y: usize, x: usize| {
        let square = y.abs_diff(100).pow(2) + x.abs_diff(120).pow(2);
        [square / 8, square / 12, x + y].map(|level| (level % 256) as u8)
    };
    (0..SIDE * SIDE).flat_map(|i| pixel(i / SIDE, i % SIDE)).collect()
}

pub fn image(pixels: Vec<u8>) -> Result<Tensor> {
    // ANCHOR: image
    let image = Tensor::from_vec(pixels, (1, SIDE, SIDE, 3), &Device::Cpu)?;
    normalize(&image.permute((0, 3, 1, 2))?)
    // ANCHOR_END: image
}

// ANCHOR: normalize
pub fn normalize(image: &Tensor) -> Result<Tensor> {
    // From the model's config.json.
    let mean =
        Tensor::new(&[0.485f32, 0.456, 0.406], image.device())?.reshape((3, 1, 1))?;
    let std =
        Tensor::new(&[0.229f32, 0.224, 0.225], image.device())?.reshape((3, 1, 1))?;
    Ok((image.to_dtype(DType::F32)? / 255.)?
        .broadcast_sub(&mean)?
        .broadcast_div(&std)?)
}
// ANCHOR_END: normalize
