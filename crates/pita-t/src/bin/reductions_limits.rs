//! Further forms of the reductions, and inputs on which the workarounds fail.

#[path = "../keyed.rs"]
mod keyed;

use candle_core::{Result, Tensor, Var};
use keyed::{show, workaround};

// These four are the workarounds of `reductions.rs`.
fn median(x: &Tensor) -> Result<Tensor> {
    let (sorted, _) = x.sort_last_dim(true)?;
    sorted.get_on_dim(1, (x.dim(1)? - 1) / 2)
}

fn mode(x: &Tensor) -> Result<Tensor> {
    let (sorted, _) = x.sort_last_dim(true)?;
    let equal = sorted.unsqueeze(1)?.broadcast_eq(&sorted.unsqueeze(2)?)?;
    let counts = equal.to_dtype(candle_core::DType::U32)?.sum(2)?;
    sorted.gather(&counts.argmax_keepdim(1)?, 1)?.squeeze(1)
}

fn prod(x: &Tensor) -> Result<Tensor> {
    let ones = Tensor::ones(x.dim(0)?, x.dtype(), x.device())?;
    (0..x.dim(1)?).try_fold(ones, |product, i| product * x.get_on_dim(1, i)?)
}

fn unique(x: &Tensor) -> Result<Tensor> {
    let mut values = x.flatten_all()?.to_vec1::<f32>()?;
    values.sort_by(f32::total_cmp);
    values.dedup();
    Tensor::new(values, x.device())
}

fn main() -> Result<()> {
    let device = pita_t::device()?;
    let x = Tensor::new(&[[1f32, -2., 3.], [0.1, -0.2, 0.01]], &device)?;
    let ties = Tensor::new(&[[3f32, 1., 3., 2.], [5., 4., 5., 4.]], &device)?;
    let cube = Tensor::new(&[[[9f32, 1., 5.], [2., 8., 3.], [4., 6., 7.]]], &device)?;

    show("sum@0", || x.sum(0));
    show("sum@1", || x.sum(1));
    // ANCHOR: std
    let std = x.var(1)?.sqrt()?;
    // ANCHOR_END: std
    workaround("std", || Ok(std));
    workaround("std@constant", || {
        let flat = Var::from_tensor(&x.ones_like()?)?;
        let gradients = flat.var(1)?.sqrt()?.sum_all()?.backward()?;
        Ok(vec![gradients.get(&flat).cloned()])
    });
    workaround("var@all", || x.flatten_all()?.var(0));

    workaround("dist@broadcast", || (&x - x.get(0)?)?.norm());
    workaround("dist@broadcast_sub", || x.broadcast_sub(&x.get(0)?)?.norm());

    show("logsumexp@masked", || (&x - f64::INFINITY)?.log_sum_exp(1));
    workaround("logsumexp@naive", || (&x * 100.)?.exp()?.sum(1)?.log());

    let (transposed, slice) = (x.t()?, x.narrow(0, 1, 1)?);
    workaround("median@transposed", || median(&transposed));
    workaround("median@transposed_copy", || median(&transposed.force_contiguous()?));
    workaround("median@slice", || median(&slice));
    workaround("median@slice_copy", || median(&slice.force_contiguous()?));
    workaround("median@cube", || median(&cube));
    workaround("median@nan", || {
        median(&Tensor::new(&[[1f32, 2., f32::NAN]], &device)?)
    });

    workaround("mode@transposed", || mode(&transposed));
    workaround("mode@transposed_copy", || mode(&transposed.force_contiguous()?));
    workaround("mode@pairs", || ties.unsqueeze(1)?.broadcast_eq(&ties.unsqueeze(2)?));

    workaround("prod@logarithms", || x.log()?.sum(1)?.exp());
    workaround("prod@cube", || prod(&cube));

    workaround("unique@int", || unique(&Tensor::new(&[3i64, 1, 3], &device)?));
    Ok(())
}
