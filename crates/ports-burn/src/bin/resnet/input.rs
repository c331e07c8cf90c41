//! The checkpoint, and a picture.

use burn::store::{PyTorchToBurnAdapter, SafetensorsStore};
use burn::tensor::{Device, Tensor, TensorData};
use ports_burn::folder;

const SIDE: usize = 224;

// ANCHOR: store
/// It leaves PyTorch's `Sequential` with its numbers.
pub fn store() -> SafetensorsStore {
    SafetensorsStore::from_file(
        folder("timm/resnet18.a1_in1k").join("model.safetensors"),
    )
    .with_from_adapter(PyTorchToBurnAdapter)
    .with_key_remapping(r"(conv|bn)(\d)", "unit$2.$1")
}
// ANCHOR_END: store

// ANCHOR: remapped
pub fn remapped() -> SafetensorsStore {
    store()
        .with_key_remapping(r"downsample\.0", "downsample.conv")
        .with_key_remapping(r"downsample\.1", "downsample.bn")
}
// ANCHOR_END: remapped

/// Coloured rings, as an image decoder gives them: row by row, with three bytes a pixel.
pub fn pixels() -> Vec<u8> {
    let pixel = |y: usize, x: usize| {
        let square = y.abs_diff(100).pow(2) + x.abs_diff(120).pow(2);
        [square / 8, square / 12, x + y].map(|level| (level % 256) as u8)
    };
    (0..SIDE * SIDE).flat_map(|i| pixel(i / SIDE, i % SIDE)).collect()
}

// ANCHOR: image
pub fn image(pixels: Vec<u8>, device: &Device) -> Tensor<4> {
    let image =
        Tensor::from_floats(TensorData::new(pixels, [1, SIDE, SIDE, 3]), device);
    // From the model's config.json.
    let mean = Tensor::from_floats([[[[0.485, 0.456, 0.406]]]], device);
    let std = Tensor::from_floats([[[[0.229, 0.224, 0.225]]]], device);
    ((image / 255. - mean) / std).permute([0, 3, 1, 2])
}
// ANCHOR_END: image
