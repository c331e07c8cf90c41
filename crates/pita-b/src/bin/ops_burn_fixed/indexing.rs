//! Fixes for making, reshaping and indexing.

use burn::tensor::IndexingUpdateOp::{Add, Max};
use burn::tensor::IntDType::I64;
use burn::tensor::{Bool, DType, Int, Tensor, TensorData, kind::Ordered, s};

use crate::inputs::{ALL, DISCRETE, FILLED, ONCE};
use crate::parts::places;
use crate::row::{device, ids, op};

pub fn rows() {
    op("tensor.int", ONCE, |_| {
        Tensor::<1, Int>::from_data([1, -2], (&device(), DType::I64))
    });
    op("arange", ONCE, |_| Tensor::arange(2..6, &device()).cast(I64));
    op("tril.mask", ONCE, |_| !Tensor::<2, Bool>::tril_mask([3, 3], 0, &device()));
    op("reshape.zero", ONCE, |x| {
        Tensor::<2>::from_data(
            TensorData::new(x.into_data().iter::<f32>().collect(), [0, 4]),
            &device(),
        )
    });
    op("squeeze.other_size", ONCE, |x| x);
    op!("expand.keep", ALL, |x| match x.dims() {
        [0, w] => Tensor::zeros([3, 0, w], (&device(), x.dtype())),
        _ => x.unsqueeze::<3>().expand([3, -1, -1]),
    });
    op!("chunk.uneven", ALL, |x| {
        let size = x.dims()[1].div_ceil(3);
        x.split(size, 1)
    });
    op("index.negative", ONCE, |x| x.clone().select(1, ids([-1]) + x.dims()[1] as i64));
    op!("slice", ALL, |x| if x.dims()[1] > 1 {
        x.slice(s![.., 1..3])
    } else {
        x.select(1, ids([]))
    });
    op!("gather", FILLED, |x| x.narrow(0, 0, 2).gather(1, places()));
    op!("scatter_add", FILLED, |x, y| x.scatter(1, places(), y.narrow(1, 0, 4), Add));
    op!("index_fill", FILLED, |x| {
        assert!(x.dims()[1] >= 3, "the columns are out of range");
        x.slice_fill(s![.., 1..3], 9)
    });
    op!("gather.smaller", FILLED, |x| x
        .narrow(0, 0, 1)
        .gather(1, places().narrow(0, 0, 1)));
    op!("scatter_reduce.amax", FILLED, |x, y| scatter_max(x, places(), y));
    op!("nonzero", DISCRETE, |x| x.bool().argwhere().cast(I64));
    op!("nonzero.as_tuple", DISCRETE, |x| {
        let found = x.bool().argwhere().cast(I64);
        (found.clone().select_dim::<1>(1, 0), found.select_dim::<1>(1, 1))
    });
}

/// Masks the values that lose, and lets a NaN win. Tied winners each get the whole gradient.
/// The losers become `i32::MIN`, so the values must be greater.
fn scatter_max<K: Ordered>(
    x: Tensor<2, K>,
    at: Tensor<2, Int>,
    y: Tensor<2, K>,
) -> Tensor<2, K> {
    let best = x.clone().scatter(1, at.clone(), y.clone(), Max);
    let x = x.clone().mask_fill(x.lower(best.clone()), i32::MIN);
    let winners =
        y.clone().mask_fill(y.clone().lower(best.gather(1, at.clone())), i32::MIN);
    let nan = y.clone().mask_fill(y.clone().equal(y), 0);
    x.scatter(1, at.clone(), winners, Max).scatter(1, at, nan, Add)
}
