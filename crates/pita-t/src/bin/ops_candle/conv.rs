//! Convolution, pooling and resizing.

use candle_core::Module;
use candle_nn::Conv2d;

use crate::inputs::{CHANNELS, IMAGE, SEQUENCE};
use crate::row::{absent, op, op2, wave, workaround};

pub fn rows() {
    op("conv1d", SEQUENCE, |x| x.conv1d(&wave((3, 2, 2))?, 0, 1, 1, 1));
    op2("conv1d.kernel", SEQUENCE, |x, y| x.conv1d(y, 1, 1, 1, 1));
    op("conv1d.stride", SEQUENCE, |x| x.conv1d(&wave((1, 2, 3))?, 1, 2, 1, 1));
    op("conv1d.dilation", SEQUENCE, |x| x.conv1d(&wave((1, 2, 2))?, 0, 1, 2, 1));
    op("conv2d", IMAGE, |x| x.conv2d(&wave((2, 2, 3, 3))?, 0, 1, 1, 1));
    op("conv2d.bias", IMAGE, |x| {
        Conv2d::new(wave((2, 2, 1, 1))?, Some(wave(2)?), Default::default()).forward(x)
    });
    op2("conv2d.kernel", IMAGE, |x, y| x.conv2d(y, 1, 1, 1, 1));
    op("conv2d.stride", IMAGE, |x| x.conv2d(&wave((1, 2, 3, 3))?, 1, 2, 1, 1));
    absent("conv2d.two_strides");
    op("conv2d.dilation", IMAGE, |x| x.conv2d(&wave((1, 2, 2, 2))?, 0, 1, 2, 1));
    op("conv2d.groups", IMAGE, |x| x.conv2d(&wave((2, 1, 3, 3))?, 0, 1, 1, 2));
    op("conv2d.same_stride", IMAGE, |x| x.conv2d(&wave((1, 2, 3, 3))?, 1, 2, 1, 1));
    workaround("conv2d.same", IMAGE, |x| {
        x.pad_with_zeros(2, 0, 1)?.pad_with_zeros(3, 0, 1)?.conv2d(
            &wave((1, 2, 2, 2))?,
            0,
            1,
            1,
            1,
        )
    });
    absent("conv3d");
    op("conv_transpose1d", SEQUENCE, |x| {
        x.conv_transpose1d(&wave((2, 1, 3))?, 0, 0, 2, 1, 1)
    });
    op("conv_transpose2d", IMAGE, |x| {
        x.conv_transpose2d(&wave((2, 1, 2, 2))?, 1, 0, 1, 1)
    });
    absent("conv_transpose3d");
    op("conv_transpose2d.output_padding", IMAGE, |x| {
        x.conv_transpose2d(&wave((2, 1, 3, 3))?, 1, 1, 2, 1)
    });
    workaround("max_pool1d", SEQUENCE, |x| {
        x.unsqueeze(2)?.max_pool2d((1, 2))?.squeeze(2)
    });
    op("max_pool2d", IMAGE, |x| x.max_pool2d(2));
    op("max_pool2d.stride", IMAGE, |x| x.max_pool2d_with_stride(3, 1));
    workaround("max_pool2d.padding", IMAGE, |x| {
        x.pad_with_same(2, 1, 1)?.pad_with_same(3, 1, 1)?.max_pool2d_with_stride(3, 2)
    });
    absent("max_pool2d.ceil_mode");
    absent("max_pool2d_with_indices");
    workaround("avg_pool1d", SEQUENCE, |x| {
        x.unsqueeze(2)?.avg_pool2d((1, 2))?.squeeze(2)
    });
    op("avg_pool2d", IMAGE, |x| x.avg_pool2d(2));
    workaround("avg_pool2d.padding", IMAGE, |x| {
        x.pad_with_zeros(2, 1, 1)?.pad_with_zeros(3, 1, 1)?.avg_pool2d(3)
    });
    absent("adaptive_avg_pool1d");
    absent("adaptive_avg_pool2d");
    absent("adaptive_avg_pool3d");
    workaround("adaptive_avg_pool2d.global", IMAGE, |x| x.mean_keepdim((2, 3)));
    absent("adaptive_max_pool2d");
    op("interpolate.nearest", IMAGE, |x| x.upsample_nearest2d(3, 5));
    absent("interpolate.nearest_exact");
    op("interpolate.double", CHANNELS, |x| {
        x.upsample_nearest2d(2 * x.dim(2)?, 2 * x.dim(3)?)
    });
    op("interpolate.reused", CHANNELS, |x| {
        x.upsample_nearest2d(2 * x.dim(2)?, 2 * x.dim(3)?)?
            .broadcast_add(&x.mean_all()?)
    });
    op("interpolate.sequence", SEQUENCE, |x| x.interpolate1d(8));
    op("interpolate.bilinear", IMAGE, |x| x.upsample_bilinear2d(3, 5, false));
    op("interpolate.align_corners_false", IMAGE, |x| {
        x.upsample_bilinear2d(3, 5, false)
    });
    op("interpolate.align_corners_true", IMAGE, |x| x.upsample_bilinear2d(3, 5, true));
    absent("interpolate.bicubic");
    absent("grid_sample");
    absent("affine_grid");
    absent("functional.unfold");
    absent("fold");
}
