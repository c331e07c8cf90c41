//! Rearranging, joining and padding.

use burn::nn::{PixelShuffleConfig, PixelUnshuffleConfig};
use burn::tensor::Tensor;
use burn::tensor::ops::PadMode;

use crate::inputs::{ALL, CHANNELS, FILLED, FLOAT, IMAGE, ONCE, SEQUENCE, WHOLE};
use crate::keyed::absent;
use crate::row::{op, workaround};

pub fn rows() {
    op!("reshape", ALL, |x| x.reshape([-1, 2]));
    op("reshape.zero", ONCE, |x| x.reshape([0, 4]));
    op!("flatten", ALL, |x| x.flatten::<1>(0, -1));
    op("flatten.start_dim", IMAGE, |x| x.flatten::<3>(2, -1));
    op("flatten.end_dim", IMAGE, |x| x.flatten::<3>(1, 2));
    workaround!("unflatten", ALL, |x| x.reshape([-1, 2, 2]));
    op("squeeze", IMAGE, |x| x.squeeze_dim::<3>(0));
    op("squeeze.other_size", ONCE, |x| x.squeeze_dim::<1>(1));
    op!("unsqueeze", ALL, |x| x.unsqueeze_dim::<3>(1));
    op!("unsqueeze.negative", ALL, |x| x.unsqueeze_dims::<3>(&[-1]));
    op!("t", ALL, |x| x.t());
    op("transpose", SEQUENCE, |x| x.swap_dims(0, 2));
    op("permute", SEQUENCE, |x| x.permute([2, 0, 1]));
    op("movedim", SEQUENCE, |x| x.movedim(0, 2));
    workaround!("contiguous", ALL, |x| x.t());
    op!("expand", FILLED, |x| x.expand([2, 2, 4]));
    op!("expand.keep", ALL, |x| x.unsqueeze::<3>().expand([3, -1, -1]));
    op!("repeat", ALL, |x| x.repeat(&[1, 2]));
    op!("repeat.new_axis", ALL, |x| x.unsqueeze::<3>().repeat(&[2, 1, 1]));
    op("repeat.zero", ONCE, |x| x.repeat(&[0, 1]));
    workaround!("repeat_interleave", ALL, |x| x
        .unsqueeze_dim::<3>(2)
        .repeat_dim(2, 2)
        .flatten::<2>(1, 2));
    op!("cat", ALL, |x, y| Tensor::cat(vec![x, y], 1));
    op!("stack", ALL, |x, y| Tensor::stack::<3>(vec![x, y], 1));
    op!("chunk", ALL, |x| x.chunk(2, 1));
    op!("chunk.uneven", ALL, |x| x.chunk(3, 1));
    op!("split", ALL, |x| x.split(3, 1));
    absent("tensor_split");
    op!("split_with_sizes", ALL, |x| x.split_with_sizes(vec![1, 3], 1));
    workaround!("unbind", FILLED, |x| x
        .iter_dim(0)
        .map(|row| row.squeeze_dim::<1>(0))
        .collect::<Vec<_>>());
    op!("flip", ALL, |x| x.flip([1]));
    op("flip.dims", SEQUENCE, |x| x.flip([0, 2]));
    op!("roll", ALL, |x| x.roll_dim(1, 1));
    op!("roll.dims", FILLED, |x| x.roll(&[1, 2], &[0, 1]));
    op!("roll.negative", FILLED, |x| x.roll_dim(-5, 1));
    workaround!("rot90", ALL, |x| x.flip([1]).t());
    op!("unfold", ALL, |x| x.unfold::<3, _>(1, 2, 1));
    op!("pad", ALL, |x| x.pad([(1, 2)], PadMode::Constant(0.0)));
    op("pad.value", FLOAT, |x| x.pad([(0, 1)], PadMode::Constant(9.0)));
    op("pad.2d", IMAGE, |x| x.pad([(0, 2), (1, 0)], PadMode::Constant(0.0)));
    op("pad.replicate", WHOLE, |x| x.pad([(1, 2)], PadMode::Edge));
    op("pad.reflect", WHOLE, |x| x.pad([(1, 2)], PadMode::Reflect));
    workaround("pad.circular", FLOAT, |x| {
        Tensor::cat(vec![x.clone().slice_dim(1, -1..), x], 1)
    });
    op("pixel_shuffle", CHANNELS, |x| PixelShuffleConfig::new(2).init().forward(x));
    op("pixel_unshuffle", IMAGE, |x| PixelUnshuffleConfig::new(2).init().forward(x));
    workaround("channel_shuffle", CHANNELS, |x| {
        let [n, c, h, w] = x.dims();
        x.reshape([n, 2, c / 2, h * w]).swap_dims(1, 2).reshape([n, c, h, w])
    });
}
