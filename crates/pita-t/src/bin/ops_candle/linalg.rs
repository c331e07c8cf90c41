//! Products of vectors and matrices.

use candle_core::{IndexOp, Module};
use candle_nn::Linear;

use crate::inputs::{ALL, BATCH, CURVE, FLOAT, PLAIN, SEQUENCE, SQUARE, WHOLE};
use crate::row::{absent, ids, op, op2, wave, workaround, workaround2};

pub fn rows() {
    op2("matmul", ALL, |x, y| x.matmul(&y.t()?));
    op2("matmul.inner", ALL, |x, y| x.t()?.matmul(y));
    op("matmul.broadcast", BATCH, |x| x.broadcast_matmul(&wave((4, 3))?));
    // One row only: with more, candle writes some results twice, in no fixed order.
    op("matmul.expanded", WHOLE, |x| {
        x.narrow(0, 0, 1)?.expand((2, 1, 4))?.matmul(&wave((2, 4, 3))?)
    });
    op2("bmm", SEQUENCE, |x, y| x.matmul(&y.t()?));
    workaround2("baddbmm", BATCH, |x, y| x.matmul(&y.t()?)?.broadcast_add(&wave(1)?));
    workaround2("addmm", WHOLE, |x, y| x.matmul(&y.t()?)?.broadcast_add(&wave(2)?));
    op("linear", BATCH, |x| Linear::new(wave((3, 4))?, Some(wave(3)?)).forward(x));
    op("linear.swapped", SEQUENCE, |x| {
        Linear::new(wave((3, 4))?, None).forward(&x.transpose(0, 1)?)
    });
    op2("dot", ALL, |x, y| x.flatten_all()?.dot(&y.flatten_all()?));
    op("mv", FLOAT, |x| x.mv(&wave(4)?));
    workaround("outer", FLOAT, |x| x.narrow(1, 0, 1)?.broadcast_mul(&wave(3)?));
    workaround("kron", WHOLE, |x| {
        x.unsqueeze(2)?.broadcast_mul(&wave(2)?)?.flatten_from(1)
    });
    absent("einsum");
    workaround("trace", WHOLE, |x| {
        x.i((..2, ..2))?.contiguous()?.gather(&ids([0, 1])?.unsqueeze(1)?, 1)?.sum_all()
    });
    workaround("diagonal", WHOLE, |x| {
        x.i((..2, ..2))?
            .contiguous()?
            .gather(&ids([0, 1])?.unsqueeze(1)?, 1)?
            .squeeze(1)
    });
    op("linalg.norm", CURVE, |x| x.norm());
    workaround("linalg.vector_norm.inf", PLAIN, |x| x.abs()?.max_keepdim(1));
    workaround("linalg.vector_norm.l1", WHOLE, |x| x.abs()?.sum_keepdim(1));
    workaround("linalg.vector_norm", CURVE, |x| x.sqr()?.sum_keepdim(1)?.sqrt());
    absent("linalg.cross");
    absent("cov");
    workaround2("cosine_similarity", CURVE, |x, y| {
        (x * y)?.sum(1)? / (x.sqr()?.sum(1)? * y.sqr()?.sum(1)?)?.sqrt()?
    });
    workaround2("pairwise_distance", CURVE, |x, y| {
        (x.broadcast_sub(y)? + 1e-6)?.sqr()?.sum(1)?.sqrt()
    });
    workaround2("cdist", PLAIN, |x, y| {
        x.unsqueeze(1)?.broadcast_sub(&y.unsqueeze(0)?)?.sqr()?.sum(2)?.sqrt()
    });
    absent("linalg.inv");
    absent("linalg.solve");
    absent("linalg.cholesky");
    workaround("linalg.matrix_power", SQUARE, |x| x.matmul(x));
    absent("linalg.pinv");
    absent("linalg.eigvalsh");
    absent("linalg.svdvals");
    absent("linalg.qr");
    absent("linalg.lu");
    absent("linalg.det");
}
