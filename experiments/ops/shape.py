"""Rearranging, joining and padding."""

import torch
import torch.nn.functional as F

from ops.inputs import ALL, CHANNELS, FILLED, FLOAT, IMAGE, ONCE, SEQUENCE, WHOLE
from ops.row import op

op("reshape", ALL, lambda x: x.reshape(-1, 2))
op("reshape.zero", ONCE, lambda x: x.reshape(0, 4))
op("flatten", ALL, lambda x: x.flatten())
op("flatten.start_dim", IMAGE, lambda x: x.flatten(2))
op("unflatten", ALL, lambda x: x.unflatten(1, (2, 2)))
op("squeeze", IMAGE, lambda x: x.squeeze(0))
op("unsqueeze", ALL, lambda x: x.unsqueeze(1))
op("t", ALL, lambda x: x.t())
op("transpose", SEQUENCE, lambda x: x.transpose(0, 2))
op("permute", SEQUENCE, lambda x: x.permute(2, 0, 1))
op("movedim", SEQUENCE, lambda x: x.movedim(0, 2))
op("expand", FILLED, lambda x: x.expand(2, 2, 4))
op("repeat", ALL, lambda x: x.repeat(1, 2))
op("repeat.zero", ONCE, lambda x: x.repeat(0, 1))
op("repeat_interleave", ALL, lambda x: x.repeat_interleave(2, 1))
op("cat", ALL, lambda x, y: torch.cat([x, y], 1))
op("stack", ALL, lambda x, y: torch.stack([x, y], 1))
op("chunk", ALL, lambda x: x.chunk(2, 1))
op("chunk.uneven", ALL, lambda x: x.chunk(3, 1))
op("split", ALL, lambda x: x.split(3, 1))
op("split_with_sizes", ALL, lambda x: x.split_with_sizes([1, 3], 1))
op("unbind", FILLED, lambda x: x.unbind(0))
op("flip", ALL, lambda x: x.flip(1))
op("roll", ALL, lambda x: x.roll(1, 1))
op("rot90", ALL, lambda x: x.rot90())
op("unfold", ALL, lambda x: x.unfold(1, 2, 1))
op("pad", ALL, lambda x: F.pad(x, (1, 2)))
op("pad.replicate", WHOLE, lambda x: F.pad(x, (1, 2), "replicate"))
op("pad.reflect", WHOLE, lambda x: F.pad(x, (1, 2), "reflect"))
op("pad.circular", FLOAT, lambda x: F.pad(x, (1, 0), "circular"))
op("pixel_shuffle", CHANNELS, lambda x: F.pixel_shuffle(x, 2))
op("pixel_unshuffle", IMAGE, lambda x: F.pixel_unshuffle(x, 2))
