//! What burn makes of a NaN, of a power's gradient at zero and of an empty batch.

use burn::nn::BatchNormConfig;
use burn::tensor::activation::relu;
use burn::tensor::module::max_pool1d;
use burn::tensor::ops::MaxPoolOptions;
use burn::tensor::{IndexingUpdateOp, Tensor};

fn show(key: &str, tensor: Tensor<1>) {
    println!("{key}: {:?}", tensor.into_data().iter::<f32>().collect::<Vec<_>>());
}

fn main() {
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "others" => others(),
        other => panic!("no case named {other}"),
    }
}

fn others() {
    let device = pita_b::device();
    let x = Tensor::<1>::from_floats([3., f32::NAN, 1.], &device);
    show("min", x.clone().min());
    println!("argmax: [{}]", x.clone().argmax(0).into_scalar::<i64>());
    show("relu", relu(x.clone()));
    show("maximum", x.zeros_like().max_pair(x.clone()));
    show("sort", x.clone().sort(0));
    show("cumsum", x.clone().cumsum(0));
    let pooled = max_pool1d(x.clone().unsqueeze(), MaxPoolOptions::new([3]));
    show("max pooling", pooled.flatten(0, 2));
    show("median", x.clone().median(0));
    let places = Tensor::arange(0..3, &device);
    show("scatter max", x.zeros_like().scatter(0, places, x, IndexingUpdateOp::Max));

    let device = device.autodiff();
    let zeros = Tensor::<1>::zeros([2], &device).require_grad();
    let powers = zeros.clone().powf(Tensor::from_floats([0., 2.], &device));
    show("pow gradient", zeros.grad(&powers.sum().backward()).expect("a gradient"));

    let norm = BatchNormConfig::new(1).init(&device);
    norm.forward(Tensor::<2>::zeros([0, 1], &device));
    show("empty batch", norm.running_var.value_sync());
}
