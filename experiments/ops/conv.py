"""Convolution, pooling and resizing."""

import torch.nn.functional as F

from ops.inputs import CHANNELS, IMAGE, ONCE, SEQUENCE, VOLUME, wave
from ops.row import op

op("conv1d", SEQUENCE, lambda x: F.conv1d(x, wave(3, 2, 2)))
op("conv1d.kernel", SEQUENCE, lambda x, y: F.conv1d(x, y, padding=1))
op("conv1d.stride", SEQUENCE, lambda x: F.conv1d(x, wave(1, 2, 3), stride=2, padding=1))
op("conv1d.dilation", SEQUENCE, lambda x: F.conv1d(x, wave(1, 2, 2), dilation=2))
op("conv2d", IMAGE, lambda x: F.conv2d(x, wave(2, 2, 3, 3)))
op("conv2d.bias", IMAGE, lambda x: F.conv2d(x, wave(2, 2, 1, 1), wave(2)))
op("conv2d.kernel", IMAGE, lambda x, y: F.conv2d(x, y, padding=1))
op("conv2d.stride", IMAGE, lambda x: F.conv2d(x, wave(1, 2, 3, 3), stride=2, padding=1))
op("conv2d.two_strides", IMAGE, lambda x: F.conv2d(x, wave(1, 2, 1, 1), stride=(1, 2)))
op("conv2d.dilation", IMAGE, lambda x: F.conv2d(x, wave(1, 2, 2, 2), dilation=2))
op("conv2d.groups", IMAGE, lambda x: F.conv2d(x, wave(2, 1, 3, 3), groups=2))
op("conv2d.same_stride", IMAGE, lambda x: F.conv2d(x, wave(1, 2, 3, 3), stride=2, padding=1))
op("conv2d.same", IMAGE, lambda x: F.conv2d(x, wave(1, 2, 2, 2), padding="same"))
op("conv3d", VOLUME, lambda x: F.conv3d(x, wave(1, 1, 2, 2, 2)))
op(
    "conv_transpose1d",
    SEQUENCE,
    lambda x: F.conv_transpose1d(x, wave(2, 1, 3), stride=2),
)
op(
    "conv_transpose2d",
    IMAGE,
    lambda x: F.conv_transpose2d(x, wave(2, 1, 2, 2), padding=1),
)
op("conv_transpose3d", VOLUME, lambda x: F.conv_transpose3d(x, wave(1, 1, 1, 2, 2)))
op(
    "conv_transpose2d.output_padding",
    IMAGE,
    lambda x: F.conv_transpose2d(x, wave(2, 1, 3, 3), None, 2, 1, 1),
)
op("max_pool1d", SEQUENCE, lambda x: F.max_pool1d(x, 2))
op("max_pool2d", IMAGE, lambda x: F.max_pool2d(x, 2))
op("max_pool2d.stride", IMAGE, lambda x: F.max_pool2d(x, 3, stride=1))
op("max_pool2d.padding", IMAGE, lambda x: F.max_pool2d(x, 3, stride=2, padding=1))
op("max_pool2d.ceil_mode", IMAGE, lambda x: F.max_pool2d(x, 3, ceil_mode=True))
op("max_pool2d_with_indices", IMAGE, lambda x: F.max_pool2d_with_indices(x, 2))
op("avg_pool1d", SEQUENCE, lambda x: F.avg_pool1d(x, 2))
op("avg_pool2d", IMAGE, lambda x: F.avg_pool2d(x, 2))
op("avg_pool2d.padding", IMAGE, lambda x: F.avg_pool2d(x, 3, padding=1))
op("adaptive_avg_pool1d", SEQUENCE, lambda x: F.adaptive_avg_pool1d(x, 3))
op("adaptive_avg_pool2d", IMAGE, lambda x: F.adaptive_avg_pool2d(x, (3, 2)))
op("adaptive_avg_pool3d", VOLUME, lambda x: F.adaptive_avg_pool3d(x, (1, 2, 2)))
op("adaptive_avg_pool2d.global", IMAGE, lambda x: F.adaptive_avg_pool2d(x, 1))
op("adaptive_max_pool2d", IMAGE, lambda x: F.adaptive_max_pool2d(x, (3, 2)))
op("interpolate.nearest", IMAGE, lambda x: F.interpolate(x, (3, 5)))
op("interpolate.nearest_exact", IMAGE, lambda x: F.interpolate(x, (3, 5), mode="nearest-exact"))
op("interpolate.double", CHANNELS, lambda x: F.interpolate(x, scale_factor=2))
op("interpolate.reused", CHANNELS, lambda x: F.interpolate(x, scale_factor=2) + x.mean())
op("interpolate.sequence", SEQUENCE, lambda x: F.interpolate(x, 8))
op("interpolate.bilinear", IMAGE, lambda x: F.interpolate(x, (3, 5), mode="bilinear"))
op(
    "interpolate.align_corners_false",
    IMAGE,
    lambda x: F.interpolate(x, (3, 5), mode="bilinear", align_corners=False),
)
op(
    "interpolate.align_corners_true",
    IMAGE,
    lambda x: F.interpolate(x, (3, 5), mode="bilinear", align_corners=True),
)
op("interpolate.bicubic", IMAGE, lambda x: F.interpolate(x, (3, 5), mode="bicubic"))
op("grid_sample", IMAGE, lambda x: F.grid_sample(x, wave(1, 2, 2, 2) / 2))
op("affine_grid", ONCE, lambda _: F.affine_grid(wave(1, 2, 3), [1, 1, 2, 3]))
op("functional.unfold", IMAGE, lambda x: F.unfold(x, 2, stride=2))
op("fold", ONCE, lambda _: F.fold(wave(1, 4, 4), 3, 2))
