//! PyTorch's reductions in candle, on one small matrix.

#[path = "../keyed.rs"]
mod keyed;

use candle_core::{D, DType, Result, Tensor};
use keyed::{show, workaround};

fn main() -> Result<()> {
    let device = pita_t::device()?;
    // ANCHOR: inputs
    let x = Tensor::new(&[[1f32, -2., 3.], [0.1, -0.2, 0.01]], &device)?;
    let ties = Tensor::new(&[[3f32, 1., 3., 2.], [5., 4., 5., 4.]], &device)?;
    // ANCHOR_END: inputs

    // ANCHOR: argmax
    show("argmax/argmin", || Ok((x.argmax(1)?, x.argmin(1)?)));
    show("argmax/argmin@ties", || Ok((ties.argmax(1)?, ties.argmin(1)?)));
    // ANCHOR_END: argmax

    show("amax/amin", || Ok((x.max(1)?, x.min(1)?)));
    show("amax/amin@keepdim", || Ok((x.max_keepdim(1)?, x.min_keepdim(1)?)));

    // ANCHOR: extremes
    workaround("aminmax", || Ok((x.min(1)?, x.max(1)?)));
    workaround("max/min", || {
        Ok(vec![x.max(1)?, x.argmax(1)?, x.min(1)?, x.argmin(1)?])
    });
    show("max/min@all", || Ok((x.max_all()?, x.min_all()?)));
    // ANCHOR_END: extremes

    // ANCHOR: dist
    let y = x.flip(&[0])?;
    workaround("dist", || (&x - &y)?.norm());
    workaround("dist@p1", || (&x - &y)?.abs()?.sum_all());
    // ANCHOR_END: dist

    // ANCHOR: logsumexp
    show("logsumexp", || x.log_sum_exp(1));
    show("logsumexp@large", || (&x * 100.)?.log_sum_exp(1));
    // ANCHOR_END: logsumexp

    show("mean", || x.mean(1));
    show("mean@all", || x.mean_all());
    show("mean@keepdim", || x.mean_keepdim(1));

    // ANCHOR: median
    fn median(x: &Tensor) -> Result<Tensor> {
        let (sorted, _) = x.sort_last_dim(true)?;
        sorted.get_on_dim(1, (x.dim(1)? - 1) / 2)
    }
    workaround("median", || median(&x));
    workaround("median@even", || median(&ties));
    // ANCHOR_END: median

    // ANCHOR: mode
    fn mode(x: &Tensor) -> Result<Tensor> {
        let (sorted, _) = x.sort_last_dim(true)?;
        let equal = sorted.unsqueeze(1)?.broadcast_eq(&sorted.unsqueeze(2)?)?;
        let counts = equal.to_dtype(DType::U32)?.sum(2)?;
        sorted.gather(&counts.argmax_keepdim(1)?, 1)?.squeeze(1)
    }
    workaround("mode", || mode(&x));
    workaround("mode@ties", || mode(&ties));
    // ANCHOR_END: mode

    // ANCHOR: prod
    fn prod(x: &Tensor) -> Result<Tensor> {
        let ones = Tensor::ones(x.dim(0)?, x.dtype(), x.device())?;
        (0..x.dim(1)?).try_fold(ones, |product, i| product * x.get_on_dim(1, i)?)
    }
    workaround("prod", || prod(&x));
    workaround("prod@zero", || prod(&(&x - 1.)?));
    // ANCHOR_END: prod

    // ANCHOR: std
    workaround("std", || x.var(1)?.sqrt());
    workaround("std@biased", || biased_var(&x)?.sqrt());
    // ANCHOR_END: std

    workaround("std_mean", || Ok((x.var(1)?.sqrt()?, x.mean(1)?)));

    // ANCHOR: sum
    show("sum", || x.sum(0));
    show("sum@last", || x.sum(D::Minus1));
    show("sum@keepdim", || x.sum_keepdim(D::Minus1));
    show("sum@all", || x.sum_all());
    // ANCHOR_END: sum

    // ANCHOR: unique
    fn unique(x: &Tensor) -> Result<Tensor> {
        let mut values = x.flatten_all()?.to_vec1::<f32>()?;
        values.sort_by(f32::total_cmp);
        values.dedup();
        Tensor::new(values, x.device())
    }
    workaround("unique", || unique(&x));
    workaround("unique@ties", || unique(&ties));
    // ANCHOR_END: unique

    // ANCHOR: var
    fn biased_var(x: &Tensor) -> Result<Tensor> {
        x.broadcast_sub(&x.mean_keepdim(1)?)?.sqr()?.mean(1)
    }
    show("var", || x.var(1));
    workaround("var@biased", || biased_var(&x));
    // ANCHOR_END: var

    workaround("var_mean", || Ok((x.var(1)?, x.mean(1)?)));
    show("numel", || Tensor::new(x.elem_count() as i64, &device));
    Ok(())
}
