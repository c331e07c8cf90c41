//! The gradient of 1 + x + x² where x can be zero, in candle.

use candle_core::{Result, Tensor, Var};

fn main() -> Result<()> {
    gradient("powers", Tensor::powf)?;
    // ANCHOR: fix
    gradient("cured", |x, k| if k == 0. { x.ones_like() } else { x.powf(k) })
    // ANCHOR_END: fix
}

fn gradient(key: &str, power: fn(&Tensor, f64) -> Result<Tensor>) -> Result<()> {
    let x = Var::new(&[-1f32, 0., 1.], &pita_t::device()?)?;
    let terms = [power(&x, 0.)?, power(&x, 1.)?, power(&x, 2.)?];
    let grads = Tensor::stack(&terms, 0)?.sum_all()?.backward()?;
    println!("{key}: {:?}", grads.get(&x).expect("a gradient").to_vec1::<f32>()?);
    Ok(())
}
