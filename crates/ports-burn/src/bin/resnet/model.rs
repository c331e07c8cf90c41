//! timm's ResNet-18.

use burn::module::Module;
use burn::nn::conv::{Conv2d, Conv2dConfig};
use burn::nn::pool::{MaxPool2d, MaxPool2dConfig};
use burn::nn::{BatchNorm, BatchNormConfig, Linear, LinearConfig, PaddingConfig2d};
use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor};

pub type Padding = fn(usize) -> PaddingConfig2d;

// ANCHOR: padding
/// PyTorch's `padding=kernel // 2`: the same on all four sides.
pub fn explicit(kernel: usize) -> PaddingConfig2d {
    PaddingConfig2d::Explicit(kernel / 2, kernel / 2, kernel / 2, kernel / 2)
}
// ANCHOR_END: padding

// ANCHOR: unit
/// A convolution, and the batch norm that follows it.
#[derive(Module, Debug)]
pub struct Unit {
    pub conv: Conv2d,
    bn: BatchNorm,
}

impl Unit {
    fn new(sizes: [usize; 4], padding: Padding, device: &Device) -> Self {
        let [from, to, kernel, stride] = sizes;
        let conv = Conv2dConfig::new([from, to], [kernel; 2])
            .with_stride([stride; 2])
            .with_padding(padding(kernel))
            .with_bias(false);
        Self { conv: conv.init(device), bn: BatchNormConfig::new(to).init(device) }
    }

    fn forward(&self, x: Tensor<4>) -> Tensor<4> {
        self.bn.forward(self.conv.forward(x))
    }
}
// ANCHOR_END: unit

// ANCHOR: block
#[derive(Module, Debug)]
struct Block {
    unit1: Unit,
    unit2: Unit,
    downsample: Option<Unit>,
}

impl Block {
    fn new(from: usize, to: usize, padding: Padding, device: &Device) -> Self {
        let stride = to / from; // where the channels double, the sides halve
        let unit = |sizes| Unit::new(sizes, padding, device);
        Self {
            unit1: unit([from, to, 3, stride]),
            unit2: unit([to, to, 3, 1]),
            downsample: (stride > 1).then(|| unit([from, to, 1, stride])),
        }
    }

    fn forward(&self, x: Tensor<4>) -> Tensor<4> {
        let y = self.unit2.forward(relu(self.unit1.forward(x.clone())));
        match &self.downsample {
            Some(unit) => relu(y + unit.forward(x)),
            None => relu(y + x),
        }
    }
}
// ANCHOR_END: block

// ANCHOR: resnet
#[derive(Module, Debug)]
pub struct ResNet {
    pub unit1: Unit,
    pool: MaxPool2d,
    layer1: Vec<Block>,
    layer2: Vec<Block>,
    layer3: Vec<Block>,
    layer4: Vec<Block>,
    fc: Linear,
}

impl ResNet {
    pub fn new(padding: Padding, device: &Device) -> Self {
        let block = |from, to| Block::new(from, to, padding, device);
        let pool = MaxPool2dConfig::new([3, 3]).with_strides([2, 2]);
        Self {
            unit1: Unit::new([3, 64, 7, 2], padding, device),
            pool: pool.with_padding(padding(3)).init(),
            layer1: vec![block(64, 64), block(64, 64)],
            layer2: vec![block(64, 128), block(128, 128)],
            layer3: vec![block(128, 256), block(256, 256)],
            layer4: vec![block(256, 512), block(512, 512)],
            fc: LinearConfig::new(512, 1000).init(device),
        }
    }

    pub fn forward(&self, x: Tensor<4>) -> Tensor<2> {
        let mut x = self.pool.forward(relu(self.unit1.forward(x)));
        for layer in [&self.layer1, &self.layer2, &self.layer3, &self.layer4] {
            x = layer.iter().fold(x, |x, block| block.forward(x));
        }
        self.fc.forward(x.mean_dims(&[2, 3]).flatten(1, 3))
    }
}
// ANCHOR_END: resnet
