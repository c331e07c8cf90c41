//! Making tensors, and changing their type.

use burn::tensor::grid::{GridOptions, meshgrid};
use burn::tensor::{Bool, FloatDType, Int, IntDType, Tensor, TensorData};

use crate::inputs::{ALL, DISCRETE, FINITE, FLOAT, ONCE, WHOLE};
use crate::row::{device, ids, op, wave, workaround};

pub fn rows() {
    op("tensor", ONCE, |_| Tensor::<2>::from_floats([[1.5, -2.0]], &device()));
    op("tensor.literal", ONCE, |_| Tensor::<1>::from_data([0.1, 0.2], &device()));
    op("tensor.int", ONCE, |_| Tensor::<1, Int>::from_ints([1, -2], &device()));
    op("tensor.miscounted", ONCE, |_| {
        Tensor::<2>::from_data(TensorData::new(vec![1f32; 6], [2, 2]), &device())
    });
    op("zeros", ONCE, |_| Tensor::<2>::zeros([2, 3], &device()));
    op("ones", ONCE, |_| Tensor::<2>::ones([2, 3], &device()));
    op("full", ONCE, |_| Tensor::<2>::full([2, 3], 1.5, &device()));
    op!("zeros_like", DISCRETE, |x| x.zeros_like());
    op!("ones_like", DISCRETE, |x| x.ones_like());
    op!("full_like", DISCRETE, |x| x.full_like(7));
    op("arange", ONCE, |_| Tensor::arange(2..6, &device()));
    op("arange.step", ONCE, |_| Tensor::arange_step(1..8, 3, &device()));
    workaround("arange.float", ONCE, |_| {
        Tensor::arange(0..10, &device()).float() * 0.2
    });
    workaround("arange.float64", ONCE, |_| {
        Tensor::arange(0..10, &device()).cast(FloatDType::F64) * 0.1
    });
    workaround("linspace", ONCE, |_| {
        Tensor::arange(0..5, &device()).float() * 0.25 + 1.0
    });
    workaround("logspace", ONCE, |_| {
        (Tensor::arange(0..3, &device()).float() * 10f64.ln()).exp()
    });
    op("eye", ONCE, |_| Tensor::<2>::eye(3, &device()));
    workaround("diag_embed", WHOLE, |x| {
        let [h, w] = x.dims();
        x.unsqueeze_dim::<3>(2).expand([h, w, w]).tril(0).triu(0)
    });
    op("tril.mask", ONCE, |_| Tensor::<2, Bool>::tril_mask([3, 3], 0, &device()));
    op("meshgrid", ONCE, |_| {
        meshgrid(&[wave([2]), wave([3])], GridOptions::default()).to_vec()
    });
    op("one_hot", ONCE, |_| ids([2, 0]).one_hot::<2>(3));
    op!("clone", ALL, |x| x.clone());
    op("detach", FLOAT, |x| x.clone() * x.detach());
    op("long", FINITE, |x| x.cast(IntDType::I64));
    op!("float", DISCRETE, |x| x.cast(FloatDType::F32));
    op("int", FINITE, |x| x.cast(IntDType::I32));
    op!("double", ALL, |x| x.cast(FloatDType::F64));
    op("half", FLOAT, |x| x.cast(FloatDType::F16));
    op("bfloat16", FLOAT, |x| x.cast(FloatDType::BF16));
    op!("bool", DISCRETE, |x| x.bool());
}
