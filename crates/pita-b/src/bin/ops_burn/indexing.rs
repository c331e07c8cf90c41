//! Reading and writing parts of a tensor.

use burn::tensor::IndexingUpdateOp::{Add, Assign, Max, Mul};
use burn::tensor::module::embedding;
use burn::tensor::{Int, IntDType, Tensor, s};

use crate::inputs::{ALL, DISCRETE, FILLED, ONCE, WHOLE};
use crate::keyed::absent;
use crate::parts::places;
use crate::row::{device, ids, op, workaround};

pub fn rows() {
    op!("select", ALL, |x| x.select_dim::<1>(1, 2));
    op!("select.negative", ALL, |x| x.select_dim::<1>(1, -1));
    op!("slice", ALL, |x| x.slice(s![.., 1..3]));
    op!("slice.negative", ALL, |x| x.slice(s![.., -2..]));
    op!("slice.clipped", ALL, |x| x.slice(s![.., 2..8]));
    op!("slice.step", ALL, |x| x.slice(s![.., ..;2]));
    op!("narrow", ALL, |x| x.narrow(1, 1, 2));
    op!("index_select", ALL, |x| x.select(1, ids([3, 0, 3])));
    op("index_select.out_of_range", ONCE, |x| x.select(1, ids([4])));
    op("index.negative", ONCE, |x| x.select(1, ids([-1])));
    op!("index.matrix", FILLED, |x| x.take::<2, 3>(1, places()));
    op!("index.pairs", FILLED, |x| x
        .gather_nd::<2, 1>(ids([0, 3, 1, 1]).reshape([2, 2])));
    workaround!("index.row_mask", FILLED, |x| x
        .clone()
        .select(0, x.select_dim::<1>(1, 0).greater_elem(0).argwhere().squeeze_dim(1)));
    op!("index.mask", FILLED, |x| {
        let row = x.select_dim::<1>(0, 0);
        row.clone().mask_select(row.greater_elem(0))
    });
    op!("gather", FILLED, |x| x.gather(1, places()));
    op!("gather.smaller", FILLED, |x| x.gather(1, places().narrow(0, 0, 1)));
    workaround!("take", FILLED, |x| x.flatten::<1>(0, 1).select(0, ids([6, 1])));
    op!("scatter", FILLED, |x, y| x.scatter(1, shuffle(), y, Assign));
    op!("scatter_add", FILLED, |x, y| x.scatter(1, places(), y, Add));
    op!("scatter_reduce.amax", FILLED, |x, y| x.scatter(1, places(), y, Max));
    op!("scatter_reduce.prod", FILLED, |x, y| x.scatter(1, shuffle(), y, Mul));
    op!("index_add", FILLED, |x, y| x.select_assign(0, ids([1, 1]), y, Add));
    op!("index_copy", FILLED, |x, y| x.select_assign(0, ids([1, 0]), y, Assign));
    op!("index_put", FILLED, |x| x.clone().scatter_nd::<2, 1>(
        ids([0, 3, 1, 1]).reshape([2, 2]),
        x.select_dim(1, 0),
        Assign
    ));
    op!("slice_scatter", FILLED, |x, y| x
        .slice_assign(s![.., 1..3], y.narrow(1, 0, 2)));
    workaround!("index_fill", FILLED, |x| x.slice_fill(s![.., 1..3], 9));
    op!("where", ALL, |x, y| y.mask_where(x.clone().greater_elem(0), x));
    op!("where.scalar", ALL, |x| x.clone().mask_fill(!x.greater_elem(0), 0));
    op!("where.broadcast", FILLED, |x, y| y
        .mask_where(x.clone().narrow(0, 0, 1).greater_elem(0), x));
    op!("masked_fill", ALL, |x| x.clone().mask_fill(x.greater_elem(0), 9));
    op("masked_fill.broadcast", WHOLE, |x| {
        x.clone().mask_fill(x.narrow(0, 0, 1).greater_elem(0), f32::NEG_INFINITY)
    });
    op!("masked_select", ALL, |x| x.clone().mask_select(x.greater_elem(0)));
    absent("masked_scatter");
    op!("nonzero", DISCRETE, |x| x.bool().argwhere());
    op!("nonzero.as_tuple", DISCRETE, |x| x.bool().nonzero());
    op!("tril", FILLED, |x| x.tril(0));
    op!("triu", FILLED, |x| x.triu(0));
    op!("triu.offset", FILLED, |x| x.triu(1));
    op("embedding", WHOLE, |x| embedding(x, ids([1, 0, 1]).unsqueeze()));
    absent("embedding.padding_idx");
    absent("searchsorted");
    workaround("bucketize", ONCE, |x| {
        x.unsqueeze_dim::<3>(2)
            .greater(Tensor::<3>::from_floats([[[0.0, 1.0]]], &device()))
            .cast(IntDType::I64)
            .sum_dim(2)
            .squeeze_dim::<2>(2)
    });
}

/// Column indices without repeats, for writes whose order is not defined.
fn shuffle() -> Tensor<2, Int> {
    ids([3, 0, 2, 1, 1, 2, 3, 0]).reshape([2, 4])
}
