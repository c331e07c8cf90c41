//! How far burn's differences reach, and where their fixes stop working.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use burn::module::{Module, Param};
use burn::nn::loss::{KLDivLossConfig, MultiMarginLossConfig, Reduction};
use burn::nn::{BatchNormConfig, LinearConfig, LinearLayout, LocalResponseNormConfig};
use burn::store::{ModuleSnapshot, PyTorchToBurnAdapter, SafetensorsStore};
use burn::tensor::IndexingUpdateOp::{Add, Max, Min};
use burn::tensor::{Device, FloatDType, Int, Tensor, debug_assert_shape};

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

fn main() -> Result {
    let device = pita_b::device();
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["loading"] => loading(&device)?,
        ["modules"] => modules(&device),
        ["edges"] => edges(&device.autodiff()),
        ["signal"] => signal()?,
        ["child", input] => child(input, &device.autodiff())?,
        ["stack"] => stack(&device),
        ["both"] => both(&device),
        ["negative"] => negative(&device),
        ["debug_assert"] => debug_assert(&device),
        ["devices"] => devices(&device)?,
        _ => return Err(format!("no case named {arguments:?}").into()),
    }
    Ok(())
}

fn show<const D: usize>(key: &str, tensor: Tensor<D>) {
    println!("{key}: {:.4?}", tensor.into_data().iter::<f32>().collect::<Vec<_>>());
}

fn ones<const D: usize>(shape: [usize; D], device: &Device) -> Tensor<D> {
    Tensor::ones(shape, device)
}

#[derive(Module, Debug)]
struct Projection {
    weight: Param<Tensor<2>>,
}

fn loading(device: &Device) -> Result {
    let saved = || {
        SafetensorsStore::from_file("../../experiments/p14.safetensors")
            .with_key_remapping(r"^square\.", "")
    };
    let x = Tensor::<2>::from_floats([[1., 10.]], device);

    let mut own = Projection { weight: Param::from_tensor(ones([2, 2], device)) };
    own.load_from(&mut saved().with_from_adapter(PyTorchToBurnAdapter))?;
    show("own", x.clone().matmul(own.weight.val()));
    show("own, transposed", x.clone().matmul(own.weight.val().transpose()));

    let col = LinearConfig::new(2, 2).with_bias(false).with_layout(LinearLayout::Col);
    let (mut plain, mut adapted) = (col.init(device), col.init(device));
    plain.load_from(&mut saved())?;
    adapted.load_from(&mut saved().with_from_adapter(PyTorchToBurnAdapter))?;
    show("Col", plain.forward(x.clone()));
    show("Col, adapted", adapted.forward(x));
    Ok(())
}

fn modules(device: &Device) {
    let tracking = device.clone().autodiff();
    let norm = BatchNormConfig::new(1).init(&tracking);
    let images = Tensor::<1, Int>::arange(0..512, &tracking).float().cos() * 2;
    for _ in 0..200 {
        norm.forward(images.clone().reshape([8, 1, 8, 8]));
    }
    show("images", norm.running_var.value_sync());

    let norm = BatchNormConfig::new(1).init(device).train();
    let x = Tensor::<2>::from_floats([[1.], [2.], [3.], [4.]], device);
    show("plain device", norm.forward(x));
    show("plain device, running variance", norm.running_var.value_sync());

    // What `forward_unbiased` adds to the running variance.
    let row = ones([1, 1], device);
    show("one row, correction", row.clone().var(0) - row.var_bias(0));

    let x = Tensor::<3>::from_floats([[[1.], [2.], [3.]]], device);
    show("odd size", LocalResponseNormConfig::new(3).with_alpha(1.).init().forward(x));

    let kl = KLDivLossConfig::new().init();
    let guess = Tensor::<2>::from_floats([[0.5, 0.5]], device).log();
    for (key, target) in [("probabilities", [0.25, 0.75]), ("counts", [1., 3.])] {
        let target = Tensor::from_floats([target], device);
        show(key, kl.forward(guess.clone(), target, Reduction::BatchMean));
    }
}

/// The fix of `p15_edges.rs`.
fn group_max(x: Tensor<1>, groups: Tensor<1, Int>, n: usize) -> Tensor<1> {
    let zeros = Tensor::zeros([n], &x.device());
    let sum = |values| zeros.clone().scatter(0, groups.clone(), values, Add);
    let lowest = Tensor::full([n], f32::NEG_INFINITY, &x.device());
    let maxima = lowest.scatter(0, groups.clone(), x.clone().detach(), Max);
    let lost = x.clone().lower(maxima.gather(0, groups.clone()));
    let winners = sum(x.ones_like().mask_fill(lost.clone(), 0));
    sum(x.mask_fill(lost, 0)) / winners.clamp_min(1)
}

fn edges(device: &Device) {
    let tensor = |values: &[f32]| Tensor::<1>::from_data(values, device);
    let gradient = |key, x: &[f32], f: &dyn Fn(Tensor<1>) -> Tensor<1>| {
        let x = tensor(x).require_grad();
        show(key, x.grad(&f(x.clone()).sum().backward()).expect("a gradient"));
    };

    let losses = vec![tensor(&[1., 3.]).mean(), tensor(&[10., 30.]).mean()];
    println!("stacked: {:?}", Tensor::stack::<2>(losses, 0).dims());
    println!("weights: {:?}", tensor(&[1., 0.1]).unsqueeze::<2>().dims());
    gradient("joined", &[1., 3.], &|x| {
        Tensor::cat(vec![x.clone().mean(), (x * 10).mean()], 0) * tensor(&[1., 0.1])
    });
    let unreduced = vec![tensor(&[1., 3.]), tensor(&[10., 30.]).mean()];
    println!("unreduced: {:?}", Tensor::cat(unreduced, 0).dims());

    let x = [1., 3., 2., 4., 4.];
    let groups = Tensor::<1, Int>::from_ints([0, 0, 0, 1, 1], device);
    gradient("Min", &x, &|x| {
        tensor(&[f32::INFINITY; 2]).scatter(0, groups.clone(), x, Min)
    });
    gradient("no repeats", &[1., 3.], &|x| {
        tensor(&[2., 2.]).scatter(0, Tensor::from_ints([0, 1], device), x, Max)
    });
    show("empty group", group_max(tensor(&x), groups, 3));

    let (a, b) = (tensor(&[f32::MAX]), tensor(&[0.]));
    show("largest", (a.clone().max_pair(b.clone()) + b.max_pair(a)) / 2);

    let margin = MultiMarginLossConfig::new().init();
    for (key, x) in [("NaN score", [2., f32::NAN]), ("inf score", [f32::INFINITY, 0.])]
    {
        let first = Tensor::from_ints([0], device);
        show(key, margin.forward(tensor(&x).unsqueeze(), first, Reduction::Mean));
    }

    // What `forward_guarded` returns for an empty batch.
    let guarded = Tensor::<3>::zeros([0, 2, 3], device);
    show("guarded loss", guarded.square().mean());
}

/// Runs each input in a shell of its own, and prints how that ended.
fn signal() -> Result {
    let script = r#""$0" child "$1" || echo "killed by SIG$(kill -l $?)""#;
    for input in ["linear", "matmul", "vectors", "both empty"] {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).arg(std::env::current_exe()?).arg(input);
        let ended = shell.output()?;
        println!("{input}: {}", String::from_utf8(ended.stdout)?.trim());
        // Whether a core is dumped depends on the machine.
        let said = String::from_utf8(ended.stderr)?.replace("(core dumped)", "");
        if !said.trim().is_empty() {
            println!("{input}, the shell's error: {}", said.trim());
        }
    }
    Ok(())
}

fn child(input: &str, device: &Device) -> Result {
    let layer = LinearConfig::new(4, 3).init(device);
    let batch = ones([0, 2, 4], device);
    let shape = catch_unwind(AssertUnwindSafe(|| match input {
        "linear" => Ok(layer.forward(batch).dims().to_vec()),
        "matmul" => Ok(batch.matmul(ones([1, 4, 3], device)).dims().to_vec()),
        "vectors" => Ok(layer.forward(ones([0, 4], device)).dims().to_vec()),
        "both empty" => Ok(batch.matmul(ones([0, 4, 3], device)).dims().to_vec()),
        other => Err(format!("no input named {other}")),
    }));
    match shape {
        Ok(shape) => println!("{:?}", shape?),
        Err(_) => println!("caught a panic"),
    }
    Ok(())
}

#[expect(deprecated, reason = "NdArray is the one other backend that runs anywhere")]
fn ndarray() -> Device {
    Device::ndarray()
}

fn stack(device: &Device) {
    // ANCHOR: stack
    let parts = vec![ones([2, 2], device), ones([2, 2], &ndarray())];
    println!("{}", Tensor::stack::<3>(parts, 0));
    // ANCHOR_END: stack
}

fn both(device: &Device) {
    println!("{}", ones([2, 2], device) + ones([2, 3], &ndarray()));
}

fn negative(device: &Device) {
    // ANCHOR: negative
    println!("last: {:?}", ones([2, 3], device).sum_dim(-1).dims());
    println!("first: {:?}", ones([2, 3], device).sum_dim(-2).dims());
    println!("{}", ones([2, 3], device).sum_dim(-3));
    // ANCHOR_END: negative
}

fn debug_assert(device: &Device) {
    let x = ones([2, 3], device);
    debug_assert_shape!(x, [2, 99]);
}

fn devices(device: &Device) -> Result {
    device.clone().configure(FloatDType::F32)?;
    println!("configured first: true");

    let part = ones([2], &ndarray().autodiff()).require_grad();
    let moved = part.clone().to_device(device);
    let joined = Tensor::stack::<2>(vec![moved, ones([2], device)], 0);
    println!("stacked: {:?}", joined.dims());
    show("gradient", part.grad(&(joined * 3).sum().backward()).ok_or("no gradient")?);
    Ok(())
}
