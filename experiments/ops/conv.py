"""Convolution, pooling and resizing."""

import torch.nn.functional as F

from ops.inputs import CHANNELS, IMAGE, SEQUENCE, VOLUME, wave
from ops.row import op

op("conv1d", SEQUENCE, lambda x: F.conv1d(x, wave(3, 2, 2)))
op("conv1d.kernel", SEQUENCE, lambda x, y: F.conv1d(x, y, padding=1))
op("conv1d.stride", SEQUENCE, lambda x: F.conv1d(x, wave(1, 2, 3), stride=2, padding=1))
op("conv2d", IMAGE, lambda x: F.conv2d(x, wave(2, 2, 3, 3)))
op("conv2d.kernel", IMAGE, lambda x, y: F.conv2d(x, y, padding=1))
op("conv2d.stride", IMAGE, lambda x: F.conv2d(x, wave(1, 2, 3, 3), stride=2, padding=1))
op("conv2d.dilation", IMAGE, lambda x: F.conv2d(x, wave(1, 2, 2, 2), dilation=2))
op("conv2d.groups", IMAGE, lambda x: F.conv2d(x, wave(2, 1, 3, 3), groups=2))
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
op("max_pool1d", SEQUENCE, lambda x: F.max_pool1d(x, 2))
op("max_pool2d", IMAGE, lambda x: F.max_pool2d(x, 2))
op("max_pool2d.stride", IMAGE, lambda x: F.max_pool2d(x, 3, stride=1))
op("max_pool2d.ceil_mode", IMAGE, lambda x: F.max_pool2d(x, 3, ceil_mode=True))
op("max_pool2d_with_indices", IMAGE, lambda x: F.max_pool2d_with_indices(x, 2))
op("avg_pool1d", SEQUENCE, lambda x: F.avg_pool1d(x, 2))
op("avg_pool2d", IMAGE, lambda x: F.avg_pool2d(x, 2))
op("avg_pool2d.padding", IMAGE, lambda x: F.avg_pool2d(x, 3, padding=1))
op("adaptive_avg_pool1d", SEQUENCE, lambda x: F.adaptive_avg_pool1d(x, 3))
op("adaptive_avg_pool2d", IMAGE, lambda x: F.adaptive_avg_pool2d(x, (3, 2)))
op("adaptive_max_pool2d", IMAGE, lambda x: F.adaptive_max_pool2d(x, (3, 2)))
op("interpolate.nearest", IMAGE, lambda x: F.interpolate(x, (3, 5)))
op("interpolate.double", CHANNELS, lambda x: F.interpolate(x, scale_factor=2))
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
op(
    "interpolate.bicubic",
    IMAGE,
    lambda x: F.interpolate(x, (3, 5), mode="bicubic", align_corners=True),
)
op("grid_sample", IMAGE, lambda x: F.grid_sample(x, wave(1, 2, 2, 2) / 2))
op("functional.unfold", IMAGE, lambda x: F.unfold(x, 2, stride=2))
