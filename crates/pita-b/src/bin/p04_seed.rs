//! Seeded random numbers in burn.

use burn::tensor::{Distribution, Tensor, TensorReadError};

fn main() -> Result<(), TensorReadError> {
    // ANCHOR: seed
    let device = pita_b::device();
    let draw = || {
        device.seed(42);
        Tensor::<1>::random([2000], Distribution::Default, &device).try_into_vec_as()
    };
    let first: Vec<f32> = draw()?;
    println!("repeats: {}", first == draw()?);
    println!("first draws: {:.6?}", &first[..3]);
    // ANCHOR_END: seed
    Ok(())
}
