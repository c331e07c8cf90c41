//! Reading and writing parts of a tensor.

use burn::tensor::IndexingUpdateOp::{Add, Assign, Max, Mul};
use burn::tensor::module::embedding;
use burn::tensor::{Int, Tensor, s};

use crate::inputs::{ALL, DISCRETE, FILLED, ONCE, WHOLE};
use crate::keyed::absent;
use crate::row::{device, ids, op};

pub fn rows() {
    op!("select", ALL, |x| x.select_dim::<1>(1, 2));
    op!("select.negative", ALL, |x| x.select_dim::<1>(1, -1));
    op!("slice", ALL, |x| x.slice(s![.., 1..3]));
    op!("slice.clipped", ALL, |x| x.slice(s![.., 2..8]));
    op!("slice.step", ALL, |x| x.slice(s![.., ..;2]));
    op!("narrow", ALL, |x| x.narrow(1, 1, 2));
    op!("index_select", ALL, |x| x.select(1, ids([3, 0, 3])));
    op("index_select.out_of_range", ONCE, |x| x.select(1, ids([4])));
    op("index.negative", ONCE, |x| x.select(1, ids([-1])));
    op!("gather", FILLED, |x| x.gather(1, places()));
    workaround!("take", FILLED, |x| x.flatten::<1>(0, 1).select(0, ids([6, 1])));
    op!("scatter", FILLED, |x, y| x.scatter(1, shuffle(), y, Assign));
    op!("scatter_add", FILLED, |x, y| x.scatter(1, places(), y, Add));
    op!("scatter_reduce.amax", FILLED, |x, y| x.scatter(1, places(), y, Max));
    op!("scatter_reduce.prod", FILLED, |x, y| x.scatter(1, shuffle(), y, Mul));
    op!("index_add", FILLED, |x, y| x.select_assign(0, ids([1, 1]), y, Add));
    op!("index_copy", FILLED, |x, y| x.select_assign(0, ids([1, 0]), y, Assign));
    op!("slice_scatter", FILLED, |x, y| x
        .slice_assign(s![.., 1..3], y.narrow(1, 0, 2)));
    op!("index_fill", FILLED, |x| x.slice_fill(s![.., 1..3], 9));
    op!("where", ALL, |x, y| y.mask_where(x.clone().greater_elem(0), x));
    op!("masked_fill", ALL, |x| x.clone().mask_fill(x.greater_elem(0), 9));
    op!("masked_select", ALL, |x| x.clone().mask_select(x.greater_elem(0)));
    op!("nonzero", DISCRETE, |x| x.bool().argwhere());
    op!("tril", FILLED, |x| x.tril(0));
    op!("triu", FILLED, |x| x.triu(0));
    op("embedding", WHOLE, |x| embedding(x, ids([1, 0, 1]).unsqueeze()));
    absent("searchsorted");
}

/// Column indices with repeats.
fn places() -> Tensor<2, Int> {
    Tensor::from_ints([[3, 0, 0, 1], [2, 2, 1, 2]], &device())
}

/// Column indices without repeats, for writes whose order is not defined.
fn shuffle() -> Tensor<2, Int> {
    Tensor::from_ints([[3, 0, 2, 1], [1, 2, 3, 0]], &device())
}
