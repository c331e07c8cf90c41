//! Fixes for convolution, pooling and resizing.

use candle_core::{Result, Tensor, bail};

use crate::inputs::{CHANNELS, IMAGE, SEQUENCE};
use crate::row::{device, op, op2, wave};

pub fn rows() {
    op("conv1d", SEQUENCE, |x| {
        x.unsqueeze(2)?.conv2d(&wave((3, 2, 1, 2))?, 0, 1, 1, 1)?.squeeze(2)
    });
    op2("conv1d.kernel", SEQUENCE, |x, y| {
        x.pad_with_zeros(2, 1, 1)?
            .unsqueeze(2)?
            .conv2d(&y.contiguous()?.unsqueeze(2)?, 0, 1, 1, 1)?
            .squeeze(2)
    });
    op("conv1d.stride", SEQUENCE, |x| {
        covered(&x.pad_with_zeros(2, 1, 1)?, 2, 3, 2)?
            .unsqueeze(2)?
            .conv2d(&wave((1, 2, 1, 3))?, 0, 2, 1, 1)?
            .squeeze(2)
    });
    op2("conv2d.kernel", IMAGE, |x, y| {
        if y.dim(0)? == 0 {
            bail!("the kernel has no output channels")
        }
        x.conv2d(y, 1, 1, 1, 1)
    });
    op("conv2d.stride", IMAGE, |x| {
        let x = x.pad_with_zeros(2, 1, 1)?.pad_with_zeros(3, 1, 1)?;
        covered(&covered(&x, 2, 3, 2)?, 3, 3, 2)?.conv2d(
            &wave((1, 2, 3, 3))?,
            0,
            2,
            1,
            1,
        )
    });
    op("conv_transpose1d", SEQUENCE, |x| {
        x.unsqueeze(2)?.conv_transpose2d(&wave((2, 1, 1, 3))?, 0, 0, 2, 1)?.squeeze(2)
    });
    op("max_pool2d", IMAGE, |x| max_pool2d(x, 2, 2));
    op("max_pool2d.stride", IMAGE, |x| max_pool2d(x, 3, 1));
    op("max_pool2d.padding", IMAGE, |x| {
        max_pool2d(&x.pad_with_same(2, 1, 1)?.pad_with_same(3, 1, 1)?, 3, 2)
    });
    op("avg_pool1d", SEQUENCE, |x| {
        covered(x, 2, 2, 2)?.unsqueeze(2)?.avg_pool2d((1, 2))?.squeeze(2)
    });
    op("avg_pool2d", IMAGE, |x| covered(&covered(x, 2, 2, 2)?, 3, 2, 2)?.avg_pool2d(2));
    op("interpolate.nearest", IMAGE, |x| nearest(&nearest(x, 2, 3)?, 3, 5));
    op("interpolate.reused", CHANNELS, |x| {
        let own = x.copy()?;
        own.upsample_nearest2d(2 * x.dim(2)?, 2 * x.dim(3)?)?
            .broadcast_add(&x.mean_all()?)
    });
    op("interpolate.bilinear", IMAGE, |x| linear(&linear(x, 2, 3)?, 3, 5));
}

/// Without the end of an axis that no window reaches.
fn covered(x: &Tensor, dim: usize, kernel: usize, stride: usize) -> Result<Tensor> {
    let Some(room) = x.dim(dim)?.checked_sub(kernel) else {
        bail!("the kernel is larger than the input")
    };
    x.narrow(dim, 0, room / stride * stride + kernel)?.contiguous()
}

/// Gathers the first maximum of each window, or its first NaN.
fn max_pool2d(x: &Tensor, kernel: usize, stride: usize) -> Result<Tensor> {
    if x.elem_count() == 0 {
        return x.max_pool2d_with_stride(kernel, stride);
    }
    let windows = |x: &Tensor, dim: usize| {
        let starts =
            (0..=covered(x, dim, kernel, stride)?.dim(dim)? - kernel).step_by(stride);
        let parts = starts.map(|at| x.narrow(dim, at, kernel));
        Tensor::stack(&parts.collect::<Result<Vec<_>>>()?, dim)
    };
    let all =
        windows(&windows(x, 3)?, 2)?.transpose(3, 4)?.flatten_from(4)?.contiguous()?;
    let nan = all.ne(&all)?;
    let at = nan
        .max_keepdim(4)?
        .where_cond(&nan.argmax_keepdim(4)?, &all.argmax_keepdim(4)?)?;
    all.gather(&at, 4)?.squeeze(4)
}

/// Resizes one axis.
fn nearest(x: &Tensor, dim: usize, size: usize) -> Result<Tensor> {
    let old = x.dim(dim)?;
    let at = Tensor::from_iter((0..size).map(|i| (i * old / size) as u32), device())?;
    x.contiguous()?.index_select(&at, dim)
}

/// Resizes one axis of an image, as with `align_corners=False`.
fn linear(x: &Tensor, dim: usize, size: usize) -> Result<Tensor> {
    let old = x.dim(dim)?;
    let (step, last) = (old as f64 / size as f64, old as f64 - 1.0);
    let at = Tensor::arange(0f32, size as f32, device())?
        .affine(step, step / 2.0 - 0.5)?
        .clamp(0.0, last)?;
    let pick = |at: Tensor| {
        x.contiguous()?.index_select(&at.to_dtype(candle_core::DType::U32)?, dim)
    };
    let share =
        (&at - at.floor()?)?.reshape(if dim == 2 { (size, 1) } else { (1, size) })?;
    pick(at.floor()?)?.broadcast_mul(&(1.0 - &share)?)?
        + pick(at.ceil()?)?.broadcast_mul(&share)?
}
