//! burn functions that share a name with PyTorch's, but not a result.

use burn::tensor::module::interpolate;
use burn::tensor::ops::{InterpolateMode, InterpolateOptions};
use burn::tensor::{Device, Int, Tensor};

const LOGITS: [[f32; 2]; 3] = [[2., 0.], [1., 5.], [0., 1.]];

fn main() {
    let device = pita_b::device();
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "resize" => resize(&device),
        "axis" => axis(&device),
        "fix" => fix(&device),
        "more" => more(&device),
        other => panic!("no case named {other}"),
    }
}

fn show<const D: usize>(key: &str, tensor: Tensor<D>) {
    println!("{key}: {:.5?}", tensor.try_to_vec_as::<f32>().expect("readable data"));
}

fn resize(device: &Device) {
    // ANCHOR: resize
    let image = Tensor::<4>::from_data([[[[0., 6.]]]], device);
    let options = InterpolateOptions::new(InterpolateMode::Bilinear);
    show("resized", interpolate(image, options.with_output_size([1, 4])));
    // ANCHOR_END: resize
}

fn axis(device: &Device) {
    let logits = Tensor::<2>::from_data(LOGITS, device);
    let labels = Tensor::<1, Int>::from_data([0, 1, 1], device);
    // ANCHOR: axis
    println!("argmax shape: {:?}", logits.clone().argmax(1).dims());
    println!("var shape: {:?}", logits.clone().var(1).dims());
    // This compiles, but `unsqueeze` puts the new axis in front.
    let hits = logits.argmax(1).equal(labels.unsqueeze());
    println!("compared: {:?}", hits.dims());
    println!("hits: {}", hits.int().sum().into_scalar::<i32>());
    // ANCHOR_END: axis
}

fn fix(device: &Device) {
    let image = Tensor::<4>::from_data([[[[0., 6.]]]], device);
    let logits = Tensor::<2>::from_data(LOGITS, device);
    let labels = Tensor::<1, Int>::from_data([0, 1, 1], device);
    // ANCHOR: fix
    let options = InterpolateOptions::new(InterpolateMode::Bilinear)
        .with_output_size([1, 4])
        .with_align_corners(false);
    show("resized", interpolate(image, options));

    let var: Tensor<1> = logits.clone().var(1).squeeze_dim(1);
    println!("var shape: {:?}", var.dims());
    show("var", var);

    let predictions: Tensor<1, Int> = logits.argmax(1).squeeze_dim(1);
    println!("hits: {}", predictions.equal(labels).int().sum().into_scalar::<i32>());
    // ANCHOR_END: fix
}

fn more(device: &Device) {
    // ANCHOR: more
    let x = Tensor::<2>::ones([1, 4], device);
    println!("reshape: {:?}", x.reshape([0, 4]).dims());
    // ANCHOR_END: more
}
