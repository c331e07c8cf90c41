//! Making tensors, and changing their type.

use candle_core::{DType, Tensor};
use candle_nn::encoding::one_hot;

use crate::inputs::{ALL, DISCRETE, FINITE, FLOAT, ONCE, WHOLE};
use crate::row::{device, ids, op, wave, workaround};

pub fn rows() {
    op("tensor", ONCE, |_| Tensor::new(&[[1.5f32, -2.0]], device()));
    op("tensor.literal", ONCE, |_| Tensor::new(&[0.1, 0.2], device()));
    op("tensor.int", ONCE, |_| Tensor::new(&[1i64, -2], device()));
    op("tensor.miscounted", ONCE, |_| {
        Tensor::from_vec(vec![1f32; 6], (2, 2), device())
    });
    op("zeros", ONCE, |_| Tensor::zeros((2, 3), DType::F32, device()));
    op("ones", ONCE, |_| Tensor::ones((2, 3), DType::F32, device()));
    op("full", ONCE, |_| Tensor::full(1.5f32, (2, 3), device()));
    op("zeros_like", DISCRETE, |x| x.zeros_like());
    op("ones_like", DISCRETE, |x| x.ones_like());
    workaround("full_like", DISCRETE, |x| x.ones_like()? * 7.0);
    op("arange", ONCE, |_| Tensor::arange(2i64, 6, device()));
    op("arange.step", ONCE, |_| Tensor::arange_step(1i64, 8, 3, device()));
    op("arange.float", ONCE, |_| Tensor::arange_step(0f32, 2.0, 0.2, device()));
    op("arange.float64", ONCE, |_| Tensor::arange_step(0f64, 1.0, 0.1, device()));
    workaround("linspace", ONCE, |_| {
        Tensor::arange(0f32, 5.0, device())?.affine(0.25, 1.0)
    });
    workaround("logspace", ONCE, |_| {
        (Tensor::arange(0f32, 3.0, device())? * 10f64.ln())?.exp()
    });
    op("eye", ONCE, |_| Tensor::eye(3, DType::F32, device()));
    workaround("diag_embed", WHOLE, |x| {
        Tensor::eye(x.dim(1)?, DType::U8, device())?
            .expand((x.dim(0)?, x.dim(1)?, x.dim(1)?))
            .and_then(|eye| {
                eye.where_cond(
                    &x.unsqueeze(2)?.expand(eye.shape())?,
                    &eye.zeros_like()?.to_dtype(x.dtype())?,
                )
            })
    });
    op("tril.mask", ONCE, |_| Tensor::tril2(3, DType::U8, device()));
    op("meshgrid", ONCE, |_| Tensor::meshgrid(&[wave(2)?, wave(3)?], false));
    op("one_hot", ONCE, |_| one_hot(ids([2, 0])?, 3, 1i64, 0));
    op("clone", ALL, |x| x.copy());
    op("detach", FLOAT, |x| x * x.detach());
    op("long", FINITE, |x| x.to_dtype(DType::I64));
    op("float", DISCRETE, |x| x.to_dtype(DType::F32));
    op("int", FINITE, |x| x.to_dtype(DType::I32));
    op("double", ALL, |x| x.to_dtype(DType::F64));
    op("half", FLOAT, |x| x.to_dtype(DType::F16));
    op("bfloat16", FLOAT, |x| x.to_dtype(DType::BF16));
    workaround("bool", DISCRETE, |x| x.ne(0.0));
}
