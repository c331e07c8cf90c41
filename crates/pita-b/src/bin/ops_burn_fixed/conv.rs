//! Fixes for convolution, pooling and resizing.

use burn::nn::PaddingConfig2d;
use burn::tensor::Tensor;
use burn::tensor::grid::affine_grid_2d;
use burn::tensor::module::{conv2d, interpolate, max_pool2d};
use burn::tensor::ops::InterpolateMode::{Bicubic, Bilinear};
use burn::tensor::ops::{ConvOptions, InterpolateOptions, MaxPoolOptions};

use crate::inputs::{IMAGE, ONCE};
use crate::parts::layer;
use crate::row::{device, op, op2, wave};

pub fn rows() {
    op2("conv2d.kernel", IMAGE, |x, y| {
        assert!(y.dims()[0] > 0, "the kernel has no output channels");
        conv2d(x, y, None, ConvOptions::new([1, 1], [1, 1], [1, 1], 1))
    });
    op("conv2d.same_stride", IMAGE, |x| {
        layer([3, 3], [2, 2], PaddingConfig2d::Explicit(1, 1, 1, 1)).forward(x)
    });
    op("max_pool2d", IMAGE, |x| {
        assert!(
            x.dims()[2..].iter().all(|&side| side >= 2),
            "the kernel is larger than the input"
        );
        max_pool2d(x, MaxPoolOptions::new([2, 2]))
    });
    op("interpolate.nearest_exact", IMAGE, |x| {
        nearest_exact(nearest_exact(x, 2, 3), 3, 5)
    });
    op("interpolate.bilinear", IMAGE, |x| {
        interpolate(
            x,
            InterpolateOptions::new(Bilinear)
                .with_output_size([3, 5])
                .with_align_corners(false),
        )
    });
    op("interpolate.bicubic", IMAGE, |x| {
        interpolate(
            x,
            InterpolateOptions::new(Bicubic)
                .with_output_size([3, 5])
                .with_align_corners(false),
        )
    });
    op("affine_grid", ONCE, |_| {
        let (h, w) = (2, 3);
        let shrink = [(w - 1) as f32 / w as f32, (h - 1) as f32 / h as f32, 1.0];
        affine_grid_2d(
            wave([1, 2, 3]) * Tensor::from_floats([[shrink]], &device()),
            [1, 1, h, w],
        )
    });
}

/// Resizes one axis by the centres of the pixels.
fn nearest_exact(x: Tensor<4>, dim: usize, size: i64) -> Tensor<4> {
    let old = x.dims()[dim] as i64;
    x.select(dim, (Tensor::arange(0..size, &device()) * 2 + 1) * old / (2 * size))
}
