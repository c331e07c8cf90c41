//! Random numbers in candle, and a generator that can be seeded.

use candle_core::{DType, Device, Module, Result, Shape, Tensor, bail};
use candle_nn::{Linear, VarBuilder, VarMap};

fn main() -> Result<()> {
    let device = pita_t::device()?;
    match pita_t::case().as_str() {
        "seed" => seed(&device),
        "hidden" => hidden(&device),
        "fix" => fix(&device),
        other => bail!("no case named {other}"),
    }
}

/// Whether two calls give the same numbers, each after an attempt to seed the device.
fn repeats(device: &Device, draw: impl Fn() -> Result<Tensor>) -> Result<bool> {
    let seeded = || {
        device.set_seed(42).ok();
        draw()?.flatten_all()?.to_vec1::<f32>()
    };
    Ok(seeded()? == seeded()?)
}

fn seed(device: &Device) -> Result<()> {
    // ANCHOR: seed
    if let Err(error) = device.set_seed(42) {
        println!("set_seed: {error}");
    }
    let first = Tensor::rand(0f32, 1., 2000, device)?.to_vec1::<f32>()?;
    device.set_seed(42).ok(); // the tempting way past the error
    let second = Tensor::rand(0f32, 1., 2000, device)?.to_vec1::<f32>()?;
    println!("repeats: {}", first == second);
    // ANCHOR_END: seed
    Ok(())
}

fn hidden(device: &Device) -> Result<()> {
    // ANCHOR: hidden
    let weights = || {
        let builder = VarBuilder::from_varmap(&VarMap::new(), DType::F32, device);
        Ok(candle_nn::linear(200, 2000, builder)?.weight().clone())
    };
    let ones = Tensor::ones(2000, DType::F32, device)?;
    let dropped = || candle_nn::ops::dropout(&ones, 0.5);
    println!("weights repeat: {}", repeats(device, weights)?);
    println!("dropout repeats: {}", repeats(device, dropped)?);

    let spread = weights()?.flatten_all()?.var(0)?.sqrt()?;
    println!("spread: {:.2}", spread.to_scalar::<f32>()?);
    // ANCHOR_END: hidden
    Ok(())
}

// ANCHOR: generator
/// The Mersenne Twister MT19937, which PyTorch uses on the CPU.
struct Generator {
    state: [u32; 624],
    at: usize,
}

impl Generator {
    fn new(seed: u32) -> Self {
        let mut state = [seed; 624];
        for i in 1..624 {
            let mixed = state[i - 1] ^ (state[i - 1] >> 30);
            state[i] = mixed.wrapping_mul(1_812_433_253).wrapping_add(i as u32);
        }
        Self { state, at: 0 }
    }

    fn bits(&mut self) -> u32 {
        let word = |ahead: usize| self.state[(self.at + ahead) % 624];
        let joined = (word(0) & 0x8000_0000) | (word(1) & 0x7fff_ffff);
        let mut x = word(397) ^ (joined >> 1) ^ ((joined & 1) * 0x9908_b0df);
        self.state[self.at] = x;
        self.at = (self.at + 1) % 624;
        x ^= x >> 11;
        x ^= (x << 7) & 0x9d2c_5680;
        x ^= (x << 15) & 0xefc6_0000;
        x ^ (x >> 18)
    }

    /// `torch.rand`: the low 24 bits of a word, as a fraction.
    fn rand(&mut self, shape: impl Into<Shape>, device: &Device) -> Result<Tensor> {
        let shape = shape.into();
        let values = (0..shape.elem_count())
            .map(|_| (self.bits() & 0xff_ffff) as f32 / 16_777_216.)
            .collect();
        Tensor::from_vec(values, shape, device)
    }
}
// ANCHOR_END: generator

fn fix(device: &Device) -> Result<()> {
    // ANCHOR: fix
    let first = Generator::new(42).rand(2000, device)?.to_vec1::<f32>()?;
    let second = Generator::new(42).rand(2000, device)?.to_vec1::<f32>()?;
    println!("repeats: {}", first == second);
    println!("first draws: {:.6?}", &first[..3]);
    println!("last draws: {:.6?}", &first[1997..]);

    // nn.Linear(3, 2): the weight, then the bias, uniform within 1 / sqrt(inputs).
    let mut generator = Generator::new(42);
    let bound = 1. / 3f64.sqrt();
    let weight = generator.rand((2, 3), device)?.affine(2. * bound, -bound)?;
    let bias = generator.rand(2, device)?.affine(2. * bound, -bound)?;
    let input = Tensor::new(&[[1f32, 2., 3.]], device)?;
    let output = Linear::new(weight, Some(bias)).forward(&input)?;
    println!("output: {:.6?}", output.flatten_all()?.to_vec1::<f32>()?);
    // ANCHOR_END: fix
    Ok(())
}
