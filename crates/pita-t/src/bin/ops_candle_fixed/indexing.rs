//! Fixes for making, reshaping and indexing.

use candle_core::{IndexOp, Result, Tensor};

use crate::inputs::{ALL, FILLED, ONCE, WHOLE};
use crate::parts::{places, shuffle};
use crate::row::{device, ids, op, op2};

pub fn rows() {
    op("tensor.literal", ONCE, |_| Tensor::new(&[0.1f32, 0.2], device()));
    op("tensor.miscounted", ONCE, |_| {
        Tensor::new(vec![1f32; 6], device())?.reshape((2, 2))
    });
    op("arange.float64", ONCE, |_| Tensor::arange(0f64, 10.0, device())? * 0.1);
    op("repeat.zero", ONCE, |x| x.narrow(0, 0, 0));
    op("chunk.uneven", ALL, |x| {
        let n = x.dim(1)?;
        let size = n.div_ceil(3);
        (0..n)
            .step_by(size)
            .map(|i| x.narrow(1, i, size.min(n - i)))
            .collect::<Result<Vec<_>>>()
    });
    op("tensor_split", FILLED, |x| {
        let n = x.dim(1)?;
        let start = |part: usize| part * (n / 3) + part.min(n % 3);
        (0..3)
            .map(|i| x.narrow(1, start(i), start(i + 1) - start(i)))
            .collect::<Result<Vec<_>>>()
    });
    op("flip", ALL, |x| x.contiguous()?.flip(&[1]));
    op("rot90", ALL, |x| x.contiguous()?.flip(&[1])?.t());
    op("unfold", ALL, |x| {
        Tensor::stack(&[x.i((.., ..x.dim(1)? - 1))?, x.i((.., 1..))?], 2)
    });
    op("slice", ALL, |x| match x.dim(0)? {
        0 => Tensor::zeros((0, 2), x.dtype(), device()),
        _ => x.i((.., 1..3.min(x.dim(1)?))),
    });
    op("slice.clipped", ALL, |x| match x.dims2()? {
        (0, n) => Tensor::zeros((0, 8.min(n) - 2.min(n)), x.dtype(), device()),
        (_, n) => x.i((.., 2.min(n)..8.min(n))),
    });
    op("index_select", ALL, |x| x.contiguous()?.index_select(&ids([3, 0, 3])?, 1));
    op("index.negative", ONCE, |x| {
        x.i((.., &(Tensor::new(&[-1i64], device())? + x.dim(1)? as f64)?))
    });
    op("index.mask", FILLED, |x| {
        x.i(0)?.contiguous()?.i(&positions(&x.i(0)?.gt(0.0)?)?)
    });
    op("index.row_mask", FILLED, |x| {
        x.contiguous()?.i(&positions(&x.i((.., 0))?.gt(0.0)?)?)
    });
    op("index.pairs", FILLED, |x| {
        x.flatten_all()?.i(&((ids([0, 1])? * x.dim(1)? as f64)? + ids([3, 1])?)?)
    });
    op("index.matrix", FILLED, |x| {
        x.contiguous()?.i((.., &places()?.flatten_all()?))?.reshape(((), 2, 4))
    });
    op("gather", FILLED, |x| x.contiguous()?.gather(&places()?, 1));
    op("gather.smaller", FILLED, |x| {
        x.i(..1)?.contiguous()?.gather(&places()?.i(..1)?, 1)
    });
    op2("scatter", FILLED, |x, y| {
        let (at, y) = (shuffle()?, y.narrow(1, 0, 4)?.contiguous()?);
        let zeros = x.zeros_like()?;
        let written = zeros.scatter(&at, &y.ones_like()?, 1)?.ne(0.0)?;
        written.where_cond(&zeros.scatter(&at, &y, 1)?, x)
    });
    op2("scatter_add", FILLED, |x, y| {
        x + x.zeros_like()?.scatter_add(
            &places()?,
            &y.narrow(1, 0, 4)?.contiguous()?,
            1,
        )?
    });
    op2("index_add", FILLED, |x, y| {
        x.contiguous()?.index_add(&ids([1, 1])?, &y.contiguous()?, 0)
    });
    op2("where", ALL, |x, y| x.gt(0.0)?.where_cond(x, &y.expand(x.shape())?));
    op2("where.broadcast", FILLED, |x, y| {
        x.i(..1)?.gt(0.0)?.expand(x.shape())?.where_cond(x, y)
    });
    op("embedding", WHOLE, |x| {
        x.contiguous()?.index_select(&ids([1, 0, 1])?, 0)?.unsqueeze(0)
    });
}

/// Where a mask is set. It waits for the device, since the length depends on the data.
fn positions(mask: &Tensor) -> Result<Tensor> {
    let set = (0u32..).zip(mask.to_vec1::<u8>()?).filter(|&(_, flag)| flag != 0);
    Tensor::from_iter(set.map(|(at, _)| at), device())
}
