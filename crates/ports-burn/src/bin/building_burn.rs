//! The fixes for burn's compiler errors.

use burn::nn::{Linear, LinearConfig};
use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor};

// ANCHOR: new
fn run(layer: &Linear, x: Tensor<2>) -> Tensor<2> {
    layer.forward(x)
}
// ANCHOR_END: new

fn main() {
    ports_burn::cpu_only();
    // ANCHOR: device
    let device = Device::flex().autodiff();
    let layer = LinearConfig::new(2, 3).init(&device);
    let x = Tensor::<2>::from_floats([[1., -2.]], &device);
    // ANCHOR_END: device
    println!("shape: {:?}", run(&layer, x.clone()).dims());

    let x = x.require_grad();
    let leaf = x.clone();
    // ANCHOR: moved
    let y = relu(x.clone()) + x;
    // ANCHOR_END: moved
    let gradient = leaf.grad(&y.clone().sum().backward()).expect("x requires one");
    for (key, tensor) in [("y", y), ("gradient", gradient)] {
        println!("{key}: {:?}", tensor.into_data().iter::<f32>().collect::<Vec<_>>());
    }
}
