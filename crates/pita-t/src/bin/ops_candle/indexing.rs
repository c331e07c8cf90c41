//! Reading and writing parts of a tensor.

use candle_core::{DType, IndexOp, Module, Tensor};
use candle_nn::Embedding;

use crate::inputs::{ALL, FILLED, ONCE, WHOLE};
use crate::parts::{places, shuffle};
use crate::row::{absent, device, ids, op, op2, workaround};

pub fn rows() {
    op("select", ALL, |x| x.i((.., 2)));
    workaround("select.negative", ALL, |x| x.i((.., x.dim(1)? - 1)));
    op("slice", ALL, |x| x.i((.., 1..3)));
    workaround("slice.negative", ALL, |x| x.i((.., x.dim(1)?.saturating_sub(2)..)));
    op("slice.clipped", ALL, |x| x.i((.., 2..8)));
    workaround("slice.step", ALL, |x| {
        x.contiguous()?
            .index_select(&Tensor::arange_step(0, x.dim(1)? as u32, 2, device())?, 1)
    });
    op("narrow", ALL, |x| x.narrow(1, 1, 2));
    op("index_select", ALL, |x| x.index_select(&ids([3, 0, 3])?, 1));
    op("index_select.out_of_range", ONCE, |x| x.index_select(&ids([4])?, 1));
    op("index.negative", ONCE, |x| x.i((.., &Tensor::new(&[-1i64], device())?)));
    op("index.matrix", FILLED, |x| x.contiguous()?.i((.., &places()?)));
    op("index.pairs", FILLED, |x| x.contiguous()?.i((&ids([0, 1])?, &ids([3, 1])?)));
    op("index.row_mask", FILLED, |x| x.contiguous()?.i(&x.i((.., 0))?.gt(0.0)?));
    op("index.mask", FILLED, |x| x.i(0)?.contiguous()?.i(&x.i(0)?.gt(0.0)?));
    op("gather", FILLED, |x| x.gather(&places()?, 1));
    op("gather.smaller", FILLED, |x| x.contiguous()?.gather(&places()?.i(..1)?, 1));
    workaround("take", FILLED, |x| x.flatten_all()?.index_select(&ids([6, 1])?, 0));
    op2("scatter", FILLED, |x, y| x.scatter(&shuffle()?, y, 1));
    op2("scatter_add", FILLED, |x, y| x.scatter_add(&places()?, y, 1));
    absent("scatter_reduce.amax");
    absent("scatter_reduce.prod");
    op2("index_add", FILLED, |x, y| x.index_add(&ids([1, 1])?, y, 0));
    absent("index_copy");
    absent("index_put");
    op2("slice_scatter", FILLED, |x, y| x.slice_scatter(&y.i((.., ..2))?, 1, 1));
    workaround("index_fill", FILLED, |x| {
        x.slice_assign(&[0..x.dim(0)?, 1..3], &(x.narrow(1, 1, 2)?.ones_like()? * 9.0)?)
    });
    op2("where", ALL, |x, y| x.gt(0.0)?.where_cond(x, y));
    workaround("where.scalar", ALL, |x| x.gt(0.0)?.where_cond(x, &x.zeros_like()?));
    op2("where.broadcast", FILLED, |x, y| x.i(..1)?.gt(0.0)?.where_cond(x, y));
    workaround("masked_fill", ALL, |x| {
        x.gt(0.0)?.where_cond(&(x.ones_like()? * 9.0)?, x)
    });
    workaround("masked_fill.broadcast", WHOLE, |x| {
        x.i(..1)?
            .gt(0.0)?
            .expand(x.shape())?
            .where_cond(&Tensor::full(f32::NEG_INFINITY, x.shape(), device())?, x)
    });
    absent("masked_select");
    absent("masked_scatter");
    absent("nonzero");
    absent("nonzero.as_tuple");
    workaround("tril", FILLED, |x| {
        let (h, w) = x.dims2()?;
        Tensor::tril2(h.max(w), DType::U8, device())?
            .i((..h, ..w))?
            .where_cond(x, &x.zeros_like()?)
    });
    workaround("triu", FILLED, |x| {
        let (h, w) = x.dims2()?;
        Tensor::triu2(h.max(w), DType::U8, device())?
            .i((..h, ..w))?
            .where_cond(x, &x.zeros_like()?)
    });
    workaround("triu.offset", FILLED, |x| {
        let (h, w) = x.dims2()?;
        Tensor::tril2(h.max(w), DType::U8, device())?
            .i((..h, ..w))?
            .where_cond(&x.zeros_like()?, x)
    });
    op("embedding", WHOLE, |x| {
        Embedding::new(x.clone(), x.dim(1)?).forward(&ids([1, 0, 1])?.unsqueeze(0)?)
    });
    absent("embedding.padding_idx");
    absent("searchsorted");
    workaround("bucketize", ONCE, |x| {
        x.unsqueeze(2)?
            .broadcast_gt(&Tensor::new(&[0f32, 1.0], device())?)?
            .to_dtype(DType::I64)?
            .sum(2)
    });
}
