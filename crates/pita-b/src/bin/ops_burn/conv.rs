//! Convolution, pooling and resizing.

use burn::nn::PaddingConfig2d;
use burn::nn::interpolate::Interpolate1dConfig;
use burn::tensor::grid::affine_grid_2d;
use burn::tensor::module::{
    adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d, avg_pool1d,
    avg_pool2d, conv_transpose1d, conv_transpose2d, conv_transpose3d, conv1d, conv2d,
    conv3d, fold4d, interpolate, max_pool1d, max_pool2d, max_pool2d_with_indices,
    unfold4d,
};
use burn::tensor::ops::InterpolateMode::{Bicubic, Bilinear, Nearest, NearestExact};
use burn::tensor::ops::{
    AvgPoolOptions, ConvOptions, ConvTransposeOptions, GridSampleOptions,
    InterpolateOptions, MaxPoolOptions, UnfoldOptions,
};

use crate::inputs::{CHANNELS, IMAGE, ONCE, SEQUENCE, VOLUME};
use crate::keyed::absent;
use crate::parts::layer;
use crate::row::{op, op2, wave};

pub fn rows() {
    op("conv1d", SEQUENCE, |x| {
        conv1d(x, wave([3, 2, 2]), None, ConvOptions::new([1], [0], [1], 1))
    });
    op2("conv1d.kernel", SEQUENCE, |x, y| {
        conv1d(x, y, None, ConvOptions::new([1], [1], [1], 1))
    });
    op("conv1d.stride", SEQUENCE, |x| {
        conv1d(x, wave([1, 2, 3]), None, ConvOptions::new([2], [1], [1], 1))
    });
    op("conv1d.dilation", SEQUENCE, |x| {
        conv1d(x, wave([1, 2, 2]), None, ConvOptions::new([1], [0], [2], 1))
    });
    op("conv2d", IMAGE, |x| {
        conv2d(x, wave([2, 2, 3, 3]), None, ConvOptions::new([1, 1], [0, 0], [1, 1], 1))
    });
    op("conv2d.bias", IMAGE, |x| {
        conv2d(
            x,
            wave([2, 2, 1, 1]),
            Some(wave([2])),
            ConvOptions::new([1, 1], [0, 0], [1, 1], 1),
        )
    });
    op2("conv2d.kernel", IMAGE, |x, y| {
        conv2d(x, y, None, ConvOptions::new([1, 1], [1, 1], [1, 1], 1))
    });
    op("conv2d.stride", IMAGE, |x| {
        conv2d(x, wave([1, 2, 3, 3]), None, ConvOptions::new([2, 2], [1, 1], [1, 1], 1))
    });
    op("conv2d.two_strides", IMAGE, |x| {
        conv2d(x, wave([1, 2, 1, 1]), None, ConvOptions::new([1, 2], [0, 0], [1, 1], 1))
    });
    op("conv2d.dilation", IMAGE, |x| {
        conv2d(x, wave([1, 2, 2, 2]), None, ConvOptions::new([1, 1], [0, 0], [2, 2], 1))
    });
    op("conv2d.groups", IMAGE, |x| {
        conv2d(x, wave([2, 1, 3, 3]), None, ConvOptions::new([1, 1], [0, 0], [1, 1], 2))
    });
    op("conv2d.same_stride", IMAGE, |x| {
        layer([3, 3], [2, 2], PaddingConfig2d::Same).forward(x)
    });
    op("conv2d.same", IMAGE, |x| {
        layer([2, 2], [1, 1], PaddingConfig2d::Same).forward(x)
    });
    op("conv3d", VOLUME, |x| {
        conv3d(
            x,
            wave([1, 1, 2, 2, 2]),
            None,
            ConvOptions::new([1; 3], [0; 3], [1; 3], 1),
        )
    });
    op("conv_transpose1d", SEQUENCE, |x| {
        conv_transpose1d(
            x,
            wave([2, 1, 3]),
            None,
            ConvTransposeOptions::new([2], [0], [0], [1], 1),
        )
    });
    op("conv_transpose2d", IMAGE, |x| {
        conv_transpose2d(
            x,
            wave([2, 1, 2, 2]),
            None,
            ConvTransposeOptions::new([1, 1], [1, 1], [0, 0], [1, 1], 1),
        )
    });
    op("conv_transpose3d", VOLUME, |x| {
        conv_transpose3d(
            x,
            wave([1, 1, 1, 2, 2]),
            None,
            ConvTransposeOptions::new([1; 3], [0; 3], [0; 3], [1; 3], 1),
        )
    });
    op("conv_transpose2d.output_padding", IMAGE, |x| {
        conv_transpose2d(
            x,
            wave([2, 1, 3, 3]),
            None,
            ConvTransposeOptions::new([2, 2], [1, 1], [1, 1], [1, 1], 1),
        )
    });
    op("max_pool1d", SEQUENCE, |x| max_pool1d(x, MaxPoolOptions::new([2])));
    op("max_pool2d", IMAGE, |x| max_pool2d(x, MaxPoolOptions::new([2, 2])));
    op("max_pool2d.stride", IMAGE, |x| {
        max_pool2d(x, MaxPoolOptions::new([3, 3]).with_stride([1, 1]))
    });
    op("max_pool2d.padding", IMAGE, |x| {
        max_pool2d(
            x,
            MaxPoolOptions::new([3, 3]).with_stride([2, 2]).with_padding([1, 1]),
        )
    });
    op("max_pool2d.ceil_mode", IMAGE, |x| {
        max_pool2d(x, MaxPoolOptions::new([3, 3]).with_ceil_mode(true))
    });
    op("max_pool2d_with_indices", IMAGE, |x| {
        max_pool2d_with_indices(x, MaxPoolOptions::new([2, 2]))
    });
    op("avg_pool1d", SEQUENCE, |x| avg_pool1d(x, AvgPoolOptions::new([2])));
    op("avg_pool2d", IMAGE, |x| avg_pool2d(x, AvgPoolOptions::new([2, 2])));
    op("avg_pool2d.padding", IMAGE, |x| {
        avg_pool2d(x, AvgPoolOptions::new([3, 3]).with_padding([1, 1]))
    });
    op("adaptive_avg_pool1d", SEQUENCE, |x| adaptive_avg_pool1d(x, 3));
    op("adaptive_avg_pool2d", IMAGE, |x| adaptive_avg_pool2d(x, [3, 2]));
    op("adaptive_avg_pool3d", VOLUME, |x| adaptive_avg_pool3d(x, [1, 2, 2]));
    op("adaptive_avg_pool2d.global", IMAGE, |x| adaptive_avg_pool2d(x, [1, 1]));
    absent("adaptive_max_pool2d");
    op("interpolate.nearest", IMAGE, |x| {
        interpolate(x, InterpolateOptions::new(Nearest).with_output_size([3, 5]))
    });
    op("interpolate.nearest_exact", IMAGE, |x| {
        interpolate(x, InterpolateOptions::new(NearestExact).with_output_size([3, 5]))
    });
    op("interpolate.double", CHANNELS, |x| {
        interpolate(x, InterpolateOptions::new(Nearest).with_scale_factor([2.0, 2.0]))
    });
    op("interpolate.reused", CHANNELS, |x| {
        interpolate(
            x.clone(),
            InterpolateOptions::new(Nearest).with_scale_factor([2.0, 2.0]),
        ) + x.mean().unsqueeze()
    });
    op("interpolate.sequence", SEQUENCE, |x| {
        Interpolate1dConfig::new().with_output_size(Some(8)).init().forward(x)
    });
    op("interpolate.bilinear", IMAGE, |x| {
        interpolate(x, InterpolateOptions::new(Bilinear).with_output_size([3, 5]))
    });
    op("interpolate.align_corners_false", IMAGE, |x| {
        interpolate(
            x,
            InterpolateOptions::new(Bilinear)
                .with_output_size([3, 5])
                .with_align_corners(false),
        )
    });
    op("interpolate.align_corners_true", IMAGE, |x| {
        interpolate(
            x,
            InterpolateOptions::new(Bilinear)
                .with_output_size([3, 5])
                .with_align_corners(true),
        )
    });
    op("interpolate.bicubic", IMAGE, |x| {
        interpolate(x, InterpolateOptions::new(Bicubic).with_output_size([3, 5]))
    });
    op("grid_sample", IMAGE, |x| {
        x.grid_sample_2d(wave([1, 2, 2, 2]) / 2, GridSampleOptions::default())
    });
    op("affine_grid", ONCE, |_| affine_grid_2d(wave([1, 2, 3]), [1, 1, 2, 3]));
    op("functional.unfold", IMAGE, |x| {
        unfold4d(x, [2, 2], UnfoldOptions::new([2, 2], [0, 0], [1, 1]))
    });
    op("fold", ONCE, |_| {
        fold4d(
            wave([1, 4, 4]),
            [3, 3],
            [2, 2],
            UnfoldOptions::new([1, 1], [0, 0], [1, 1]),
        )
    });
}
