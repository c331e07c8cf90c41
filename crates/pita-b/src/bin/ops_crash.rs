//! The one input that the operation table leaves out, since it ends the process.

use burn::tensor::Tensor;

fn main() {
    let device = pita_b::device();
    // ANCHOR: crash
    let batch = Tensor::<3>::ones([0, 2, 4], &device);
    let weights = Tensor::<3>::ones([1, 4, 3], &device);
    println!("multiplying {:?} by {:?}", batch.dims(), weights.dims());
    let product = batch.matmul(weights);
    println!("shape: {:?}", product.dims());
    println!("values: {}", product.into_data().num_elements());
    // ANCHOR_END: crash
}
