//! Gradients of pooling, and at corners and ties, in burn.

use burn::tensor::Tensor;
use burn::tensor::activation::relu;
use burn::tensor::module::max_pool2d;
use burn::tensor::ops::MaxPoolOptions;

/// Prints the gradient of the sum of `f(x)`.
fn gradient<const D: usize>(key: &str, x: &[f32], f: impl Fn(Tensor<1>) -> Tensor<D>) {
    let x = Tensor::<1>::from_data(x, &pita_b::device()).autodiff().require_grad();
    let grad = x.grad(&f(x.clone()).sum().backward()).expect("a gradient");
    println!("{key}: {:?}", grad.try_to_vec_as::<f32>().expect("readable data"));
}

fn main() {
    // ANCHOR: corners
    let pool =
        |x: Tensor<1>| max_pool2d(x.reshape([1, 1, 2, 2]), MaxPoolOptions::new([2, 2]));
    gradient("pool", &[1., 2., 3., 4.], pool);
    gradient("tied pool", &[4., 4., 4., 4.], pool);
    gradient("relu", &[-1., 0., 1.], relu);
    gradient("abs", &[-1., 0., 1.], Tensor::abs);
    gradient("clamp", &[-1., 0., 1.], |x| x.clamp(-1., 1.));
    gradient("max", &[3., 1., 3.], |x| x.max_dim(0));
    // ANCHOR_END: corners
}
