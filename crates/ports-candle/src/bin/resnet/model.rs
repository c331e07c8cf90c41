//! timm's ResNet-18.

use candle_core::{ModuleT, Result, Tensor};
use candle_nn::{BatchNorm, Conv2d, Conv2dConfig, Linear, VarBuilder};
use candle_nn::{batch_norm, conv2d_no_bias, linear};

// ANCHOR: unit
/// A convolution, and the batch norm that follows it.
pub struct Unit(Conv2d, BatchNorm);

impl Unit {
    fn load(vb: &VarBuilder, names: [&str; 2], sizes: [usize; 4]) -> Result<Self> {
        let [from, to, kernel, stride] = sizes;
        let config = Conv2dConfig { stride, padding: kernel / 2, ..Default::default() };
        let conv = conv2d_no_bias(from, to, kernel, config, vb.pp(names[0]))?;
        Ok(Self(conv, batch_norm(to, 1e-5, vb.pp(names[1]))?))
    }
}

impl ModuleT for Unit {
    fn forward_t(&self, x: &Tensor, train: bool) -> Result<Tensor> {
        x.apply(&self.0)?.apply_t(&self.1, train)
    }
}
// ANCHOR_END: unit

// ANCHOR: block
struct Block {
    first: Unit,
    second: Unit,
    downsample: Option<Unit>,
}

impl Block {
    fn load(vb: VarBuilder, from: usize, to: usize) -> Result<Self> {
        let stride = to / from; // where the channels double, the sides halve
        let names = ["downsample.0", "downsample.1"];
        let downsample = || Unit::load(&vb, names, [from, to, 1, stride]);
        Ok(Self {
            first: Unit::load(&vb, ["conv1", "bn1"], [from, to, 3, stride])?,
            second: Unit::load(&vb, ["conv2", "bn2"], [to, to, 3, 1])?,
            downsample: (stride > 1).then(downsample).transpose()?,
        })
    }
}

impl ModuleT for Block {
    fn forward_t(&self, x: &Tensor, train: bool) -> Result<Tensor> {
        let y = x.apply_t(&self.first, train)?.relu()?.apply_t(&self.second, train)?;
        match &self.downsample {
            Some(unit) => (y + x.apply_t(unit, train)?)?.relu(),
            None => (y + x)?.relu(),
        }
    }
}
// ANCHOR_END: block

// ANCHOR: resnet
pub struct ResNet {
    stem: Unit,
    pub pool: fn(&Tensor) -> Result<Tensor>,
    blocks: Vec<Block>,
    fc: Linear,
}

impl ResNet {
    pub fn load(vb: VarBuilder) -> Result<Self> {
        let mut blocks = Vec::new();
        for (i, from, to) in [(1, 64, 64), (2, 64, 128), (3, 128, 256), (4, 256, 512)] {
            blocks.push(Block::load(vb.pp(format!("layer{i}.0")), from, to)?);
            blocks.push(Block::load(vb.pp(format!("layer{i}.1")), to, to)?);
        }
        let stem = Unit::load(&vb, ["conv1", "bn1"], [3, 64, 7, 2])?;
        Ok(Self { stem, pool, blocks, fc: linear(512, 1000, vb.pp("fc"))? })
    }
}

impl ModuleT for ResNet {
    fn forward_t(&self, x: &Tensor, train: bool) -> Result<Tensor> {
        let mut x = (self.pool)(&x.apply_t(&self.stem, train)?.relu()?)?;
        for block in &self.blocks {
            x = x.apply_t(block, train)?;
        }
        x.mean((2, 3))?.apply(&self.fc)
    }
}
// ANCHOR_END: resnet

// ANCHOR: pool
/// `MaxPool2d(3, stride=2, padding=1)`. A repeated edge changes no maximum.
fn pool(x: &Tensor) -> Result<Tensor> {
    x.pad_with_same(2, 1, 1)?.pad_with_same(3, 1, 1)?.max_pool2d_with_stride(3, 2)
}
// ANCHOR_END: pool
