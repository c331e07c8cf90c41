//! Rearranging, joining and padding.

use candle_core::{D, Result, Tensor};
use candle_nn::ops;

use crate::inputs::{ALL, CHANNELS, FILLED, FLOAT, IMAGE, ONCE, SEQUENCE, WHOLE};
use crate::row::{absent, device, op, op2, workaround};

pub fn rows() {
    op("reshape", ALL, |x| x.reshape(((), 2)));
    op("reshape.zero", ONCE, |x| x.reshape((0, 4)));
    op("flatten", ALL, |x| x.flatten_all());
    op("flatten.start_dim", IMAGE, |x| x.flatten_from(2));
    op("flatten.end_dim", IMAGE, |x| x.flatten(1, 2));
    workaround("unflatten", ALL, |x| x.reshape(((), 2, 2)));
    op("squeeze", IMAGE, |x| x.squeeze(0));
    op("squeeze.other_size", ONCE, |x| x.squeeze(1));
    op("unsqueeze", ALL, |x| x.unsqueeze(1));
    op("unsqueeze.negative", ALL, |x| x.unsqueeze(D::Minus1));
    op("t", ALL, |x| x.t());
    op("transpose", SEQUENCE, |x| x.transpose(0, 2));
    op("permute", SEQUENCE, |x| x.permute((2, 0, 1)));
    workaround("movedim", SEQUENCE, |x| x.permute((1, 2, 0)));
    op("contiguous", ALL, |x| x.t()?.contiguous());
    op("expand", FILLED, |x| x.expand((2, 2, 4)));
    op("expand.keep", ALL, |x| x.broadcast_left(3));
    op("repeat", ALL, |x| x.repeat((1, 2)));
    op("repeat.new_axis", ALL, |x| x.repeat((2, 1, 1)));
    op("repeat.zero", ONCE, |x| x.repeat((0, 1)));
    workaround("repeat_interleave", ALL, |x| {
        Tensor::stack(&[x, x], 2)?.flatten_from(1)
    });
    op2("cat", ALL, |x, y| Tensor::cat(&[x, y], 1));
    op2("stack", ALL, |x, y| Tensor::stack(&[x, y], 1));
    op("chunk", ALL, |x| x.chunk(2, 1));
    op("chunk.uneven", ALL, |x| x.chunk(3, 1));
    workaround("split", ALL, |x| {
        let n = x.dim(1)?;
        (0..n)
            .step_by(3)
            .map(|i| x.narrow(1, i, 3.min(n - i)))
            .collect::<Result<Vec<_>>>()
    });
    workaround("tensor_split", FILLED, |x| x.chunk(3, 1));
    workaround("split_with_sizes", ALL, |x| {
        Ok((x.narrow(1, 0, 1)?, x.narrow(1, 1, 3)?))
    });
    workaround("unbind", FILLED, |x| {
        (0..x.dim(0)?).map(|i| x.get(i)).collect::<Result<Vec<_>>>()
    });
    op("flip", ALL, |x| x.flip(&[1]));
    op("flip.dims", SEQUENCE, |x| x.flip(&[0, 2]));
    op("roll", ALL, |x| x.roll(1, 1));
    workaround("roll.dims", FILLED, |x| x.roll(1, 0)?.roll(2, 1));
    op("roll.negative", FILLED, |x| x.roll(-5, 1));
    workaround("rot90", ALL, |x| x.flip(&[1])?.t());
    op("unfold", ALL, |x| x.unfold(1, 2, 1));
    op("pad", ALL, |x| x.pad_with_zeros(1, 1, 2));
    workaround("pad.value", FLOAT, |x| {
        Tensor::cat(&[x, &Tensor::full(9f32, (x.dim(0)?, 1), device())?], 1)
    });
    op("pad.2d", IMAGE, |x| x.pad_with_zeros(3, 1, 0)?.pad_with_zeros(2, 0, 2));
    op("pad.replicate", WHOLE, |x| x.pad_with_same(1, 1, 2));
    absent("pad.reflect");
    workaround("pad.circular", FLOAT, |x| {
        Tensor::cat(&[&x.narrow(1, x.dim(1)? - 1, 1)?, x], 1)
    });
    op("pixel_shuffle", CHANNELS, |x| ops::pixel_shuffle(x, 2));
    op("pixel_unshuffle", IMAGE, |x| ops::pixel_unshuffle(x, 2));
    workaround("channel_shuffle", CHANNELS, |x| {
        let (n, c, h, w) = x.dims4()?;
        x.reshape((n, 2, c / 2, h * w))?.transpose(1, 2)?.reshape((n, c, h, w))
    });
}
