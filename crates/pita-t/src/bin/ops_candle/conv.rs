//! Convolution, pooling and resizing.

use crate::inputs::{CHANNELS, IMAGE, SEQUENCE};
use crate::row::{absent, op, op2, wave, workaround};

pub fn rows() {
    op("conv1d", SEQUENCE, |x| x.conv1d(&wave((3, 2, 2))?, 0, 1, 1, 1));
    op2("conv1d.kernel", SEQUENCE, |x, y| x.conv1d(y, 1, 1, 1, 1));
    op("conv1d.stride", SEQUENCE, |x| x.conv1d(&wave((1, 2, 3))?, 1, 2, 1, 1));
    op("conv2d", IMAGE, |x| x.conv2d(&wave((2, 2, 3, 3))?, 0, 1, 1, 1));
    op2("conv2d.kernel", IMAGE, |x, y| x.conv2d(y, 1, 1, 1, 1));
    op("conv2d.stride", IMAGE, |x| x.conv2d(&wave((1, 2, 3, 3))?, 1, 2, 1, 1));
    op("conv2d.dilation", IMAGE, |x| x.conv2d(&wave((1, 2, 2, 2))?, 0, 1, 2, 1));
    op("conv2d.groups", IMAGE, |x| x.conv2d(&wave((2, 1, 3, 3))?, 0, 1, 1, 2));
    absent("conv3d");
    op("conv_transpose1d", SEQUENCE, |x| {
        x.conv_transpose1d(&wave((2, 1, 3))?, 0, 0, 2, 1, 1)
    });
    op("conv_transpose2d", IMAGE, |x| {
        x.conv_transpose2d(&wave((2, 1, 2, 2))?, 1, 0, 1, 1)
    });
    workaround("max_pool1d", SEQUENCE, |x| {
        x.unsqueeze(2)?.max_pool2d((1, 2))?.squeeze(2)
    });
    op("max_pool2d", IMAGE, |x| x.max_pool2d(2));
    op("max_pool2d.stride", IMAGE, |x| x.max_pool2d_with_stride(3, 1));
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
    absent("adaptive_max_pool2d");
    op("interpolate.nearest", IMAGE, |x| x.upsample_nearest2d(3, 5));
    op("interpolate.double", CHANNELS, |x| {
        x.upsample_nearest2d(2 * x.dim(2)?, 2 * x.dim(3)?)
    });
    op("interpolate.bilinear", IMAGE, |x| x.upsample_bilinear2d(3, 5, false));
    op("interpolate.align_corners_false", IMAGE, |x| {
        x.upsample_bilinear2d(3, 5, false)
    });
    op("interpolate.align_corners_true", IMAGE, |x| x.upsample_bilinear2d(3, 5, true));
    absent("interpolate.bicubic");
    absent("grid_sample");
    absent("functional.unfold");
}
