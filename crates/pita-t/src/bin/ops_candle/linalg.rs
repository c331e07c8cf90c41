//! Products of vectors and matrices, decompositions and attention.

use candle_core::{DType, IndexOp, Module, Result, Tensor};
use candle_nn::attention::{AttnMask, flash_attn};
use candle_nn::{Linear, ops};

use crate::inputs::{
    ALL, BATCH, CURVE, FLOAT, HEADS, IMAGE, PLAIN, SEQUENCE, SQUARE, WHOLE,
};
use crate::parts::seen;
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
    op2("scaled_dot_product_attention", IMAGE, |x, y| {
        let (q, k) = (x.transpose(1, 2)?, y.transpose(1, 2)?);
        flash_attn::<f32>(&q, &k, &k, scale(x)?, AttnMask::None, None, None)
    });
    op("scaled_dot_product_attention.scale", HEADS, |x| {
        ops::sdpa(x, x, x, None, false, 0.1, 1.0)
    });
    op("scaled_dot_product_attention.causal", HEADS, |x| {
        let q = x.transpose(1, 2)?;
        flash_attn::<f32>(&q, &q, &q, scale(x)?, AttnMask::causal(), None, None)
    });
    workaround("scaled_dot_product_attention.mask", HEADS, |x| {
        let scores = (x.matmul(&x.t()?)? * f64::from(scale(x)?))?;
        let bias = seen(x)?.to_dtype(DType::F32)?.log()?;
        ops::softmax(&scores.broadcast_add(&bias)?, 3)?.matmul(x)
    });
}

/// PyTorch's default: one over the root of a head's size.
fn scale(x: &Tensor) -> Result<f32> {
    Ok((x.dim(3)? as f32).sqrt().recip())
}
