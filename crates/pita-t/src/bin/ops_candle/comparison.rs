//! Comparing, testing and sorting.

use candle_core::IndexOp;

use crate::inputs::{ALL, DISCRETE, KINKED, ONCE, PLAIN, TEST, WHOLE};
use crate::row::{absent, op, op2, workaround, workaround2};

pub fn rows() {
    op2("eq", DISCRETE, |x, y| x.eq(y));
    op("eq.scalar", DISCRETE, |x| x.eq(2.0));
    op2("ne", DISCRETE, |x, y| x.ne(y));
    op2("lt", DISCRETE, |x, y| x.lt(y));
    op2("lt.broadcast", DISCRETE, |x, y| x.broadcast_lt(&y.i((.., ..1))?));
    op2("le", DISCRETE, |x, y| x.le(y));
    op2("gt", DISCRETE, |x, y| x.gt(y));
    op2("ge", DISCRETE, |x, y| x.ge(y));
    op("ge.scalar", DISCRETE, |x| x.ge(2.5));
    op2("maximum", KINKED, |x, y| x.maximum(y));
    op2("maximum.broadcast", WHOLE, |x, y| x.broadcast_maximum(&y.i((.., ..1))?));
    op2("minimum", KINKED, |x, y| x.minimum(y));
    workaround("isnan", TEST, |x| x.ne(x));
    workaround("isinf", TEST, |x| x.abs()?.eq(f64::INFINITY));
    workaround("isfinite", TEST, |x| x.abs()?.lt(f64::INFINITY));
    workaround2("isclose", TEST, |x, y| {
        (x - y)?.abs()?.le(&y.abs()?.affine(0.2, 0.1)?)
    });
    absent("allclose");
    workaround2("logical_and", DISCRETE, |x, y| x.gt(0.0)?.minimum(&y.gt(0.0)?));
    workaround2("logical_or", DISCRETE, |x, y| x.gt(0.0)?.maximum(&y.gt(0.0)?));
    workaround2("logical_xor", DISCRETE, |x, y| x.gt(0.0)?.ne(&y.gt(0.0)?));
    workaround("logical_not", DISCRETE, |x| x.gt(0.0)?.eq(0u8));
    op("sort", ALL, |x| x.sort_last_dim(true));
    op("sort.descending", ALL, |x| x.sort_last_dim(false));
    workaround("sort.first_dim", WHOLE, |x| {
        x.t()?.contiguous()?.sort_last_dim(true)?.0.t()
    });
    op("sort.narrowed", ONCE, |x| x.i(1..)?.sort_last_dim(true));
    op("argsort", DISCRETE, |x| x.arg_sort_last_dim(true));
    op("argsort.descending", ONCE, |x| x.arg_sort_last_dim(false));
    workaround("topk", ALL, |x| {
        x.contiguous()?.sort_last_dim(false)?.0.narrow(1, 0, 2)
    });
    workaround("topk.smallest", PLAIN, |x| {
        x.contiguous()?.sort_last_dim(true)?.0.narrow(1, 0, 2)
    });
    workaround("topk.indices", ONCE, |x| x.arg_sort_last_dim(false)?.narrow(1, 0, 2));
    workaround("kthvalue", ALL, |x| {
        x.contiguous()?.sort_last_dim(true)?.0.get_on_dim(1, 1)
    });
}
