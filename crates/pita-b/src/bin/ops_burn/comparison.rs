//! Comparing, testing and sorting.

use burn::tensor::{Bool, Tensor};

use crate::inputs::{ALL, DISCRETE, KINKED, ONCE, PLAIN, TEST, WHOLE};
use crate::row::{device, op, op2, workaround};

pub fn rows() {
    op!("eq", DISCRETE, |x, y| x.equal(y));
    op!("eq.scalar", DISCRETE, |x| x.equal_elem(2));
    op!("ne", DISCRETE, |x, y| x.not_equal(y));
    op!("lt", DISCRETE, |x, y| x.lower(y));
    op!("lt.broadcast", DISCRETE, |x, y| x.lower(y.narrow(1, 0, 1)));
    op!("le", DISCRETE, |x, y| x.lower_equal(y));
    op!("gt", DISCRETE, |x, y| x.greater(y));
    op!("ge", DISCRETE, |x, y| x.greater_equal(y));
    op!("ge.scalar", DISCRETE, |x| x.greater_equal_elem(2.5));
    op!("maximum", KINKED, |x, y| x.max_pair(y));
    op2("maximum.broadcast", WHOLE, |x, y| x.max_pair(y.narrow(1, 0, 1)));
    op!("minimum", KINKED, |x, y| x.min_pair(y));
    op("isnan", TEST, |x| x.is_nan());
    op("isinf", TEST, |x| x.is_inf());
    op("isfinite", TEST, |x| x.is_finite());
    op2("isclose", TEST, |x, y| x.is_close(y, Some(0.2), Some(0.1)));
    op2("allclose", TEST, |x, y| {
        Tensor::<1, Bool>::from_data([x.all_close(y, None, None)], &device())
    });
    op!("logical_and", DISCRETE, |x, y| x.greater_elem(0) & y.greater_elem(0));
    op!("logical_or", DISCRETE, |x, y| x.greater_elem(0) | y.greater_elem(0));
    op!("logical_xor", DISCRETE, |x, y| x.greater_elem(0) ^ y.greater_elem(0));
    op!("logical_not", DISCRETE, |x| !x.greater_elem(0));
    op!("sort", ALL, |x| x.sort_with_indices(1));
    op!("sort.descending", ALL, |x| x.sort_descending_with_indices(1));
    op("sort.first_dim", WHOLE, |x| x.sort(0));
    op("sort.narrowed", ONCE, |x| x.narrow(0, 1, 1).sort_with_indices(1));
    op!("argsort", DISCRETE, |x| x.argsort(1));
    op("argsort.descending", ONCE, |x| x.argsort_descending(1));
    op!("topk", ALL, |x| x.topk(2, 1));
    workaround("topk.smallest", PLAIN, |x| -(-x).topk(2, 1));
    op("topk.indices", ONCE, |x| x.argtopk(2, 1));
    workaround!("kthvalue", ALL, |x| x.sort(1).select_dim::<1>(1, 1));
}
