//! Where burn on wgpu silently differs from burn on Flex, and the fixes.

use std::f32::consts::SQRT_2;

use burn::linalg::qr;
use burn::tensor::activation::{gelu, gelu_approximate, log_sigmoid, sigmoid};
use burn::tensor::module::{attention, interpolate, max_pool1d};
use burn::tensor::ops::InterpolateMode::Bilinear;
use burn::tensor::ops::{GridSampleOptions, InterpolateOptions, MaxPoolOptions};
use burn::tensor::{FloatDType, IndexingUpdateOp, Int, Tensor, TensorData};
use pita_b::device;

const NAN: f32 = f32::NAN;
const INF: f32 = f32::INFINITY;

fn main() {
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "topk" => topk(),
        "limits" => limits(),
        "bf16" => bf16(),
        "select" => select(),
        "checked" => checked(),
        "gelu" => gelu_gradient(),
        "fused" => fusion(),
        "unfused" => {
            // burn looks for its settings in the working folder.
            std::env::set_current_dir("unfused").expect("a folder with a burn.toml");
            fusion()
        }
        "log1p" => log1p(),
        "pow" => pow(),
        "asin" => asin(),
        "indices" => indices(),
        "compare" => compare(),
        "functions" => functions(),
        "infinity" => infinity(),
        "spread" => spread(),
        "logit" => logit(),
        "grid" => grid(),
        other => panic!("no case named {other}"),
    }
}

fn floats<const D: usize>(values: impl Into<TensorData>) -> Tensor<D> {
    Tensor::from_floats(values, &device())
}

fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().iter::<f32>().collect()
}

fn show<const D: usize>(key: &str, tensor: Tensor<D>) {
    // Adding zero drops the sign of -0, which differs between processors.
    let round = |value: f32| (f64::from(value) * 1e5).round() / 1e5 + 0.0;
    println!("{key}: {:?}", values(tensor).into_iter().map(round).collect::<Vec<_>>());
}

fn gradient(x: &Tensor<1>, f: impl Fn(Tensor<1>) -> Tensor<1>) -> Tensor<1> {
    let x = x.clone().autodiff().require_grad();
    x.grad(&f(x.clone()).sum().backward()).expect("a gradient")
}

fn topk() {
    // ANCHOR: topk
    let x = floats::<2>([[1., 40.], [4., 10.], [2., 30.], [3., 20.]]).transpose();
    // The fourth value is left out: on wgpu it is whatever the memory held.
    show("first three", x.clone().topk(2, 1).flatten::<1>(0, 1).narrow(0, 0, 3));
    show("fixed", x.sort_descending(1).narrow(1, 0, 2));
    // ANCHOR_END: topk
}

/// The calls of `topk` that lie close to the wrong one.
fn limits() {
    let x = floats::<2>([[1., 40.], [4., 10.], [2., 30.], [3., 20.]]).transpose();
    show("k of 1", x.clone().topk(1, 1));
    show("not transposed", floats::<2>(x.into_data()).topk(2, 1));
    let odd = floats::<2>([[1., 40., 5.], [4., 10., 6.], [2., 30., 7.]]).transpose();
    show("three rows", odd.topk(2, 1));

    let masked = floats::<1>([1., -INF, -INF]);
    println!("masked: {:?}", values(masked.clone().topk(2, 0)));
    show("fixed masked", masked.sort_descending(0).narrow(0, 0, 2));
}

fn bf16() {
    let device = device();
    // ANCHOR: bf16
    let x = floats::<1>([1., 2., 3., 4.]);
    let half = x.clone().cast(FloatDType::BF16);
    println!("values kept: {}", values(half) == [1., 2., 3., 4.]);
    println!("sync is ok: {}", device.sync().is_ok());

    let supported = device.supports_dtype(FloatDType::BF16);
    println!("supported: {supported}");
    show("fixed", x.cast(if supported { FloatDType::BF16 } else { FloatDType::F32 }));
    // ANCHOR_END: bf16
}

fn ids<const N: usize>(values: [i32; N]) -> Tensor<1, Int> {
    Tensor::from_ints(values, &device())
}

fn select() {
    // ANCHOR: select
    let x = floats::<2>([[1., 2., 3.], [4., 5., 6.], [7., 8., 9.]]);
    // Only the middle row is shown: the others also read outside the tensor.
    show("columns 3 and -1", x.select(1, ids([3, -1])).narrow(0, 1, 1));
    // ANCHOR_END: select
}

// ANCHOR: in_range
fn in_range(ids: Tensor<1, Int>, size: i64) -> Result<Tensor<1, Int>, String> {
    match ids.to_data().iter::<i64>().find(|id| !(-size..size).contains(id)) {
        Some(id) => Err(format!("index {id} does not fit size {size}")),
        None => Ok((ids + size).remainder_scalar(size)),
    }
}
// ANCHOR_END: in_range

fn checked() {
    let x = floats::<2>([[1., 2., 3.], [4., 5., 6.], [7., 8., 9.]]);
    show("column -1", x.select(1, in_range(ids([-1]), 3).expect("it fits")));
    println!("column 3: {}", in_range(ids([3]), 3).err().unwrap_or_default());
}

fn gelu_gradient() {
    // ANCHOR: gelu
    let x = floats([-2., -1., 1., 2.]);
    show("gelu", gradient(&x, gelu));
    show("tanh form", gradient(&x, gelu_approximate));
    show("fixed", gradient(&x, |x| x.clone() * ((x / SQRT_2).erf() + 1) / 2));
    // ANCHOR_END: gelu
}

fn fusion() {
    // ANCHOR: fusion
    for (key, transposed) in [("transposed", true), ("reshaped", false)] {
        let x = floats::<2>([[1.], [2.]]).autodiff().require_grad();
        let scale = floats::<2>([[4.]]).autodiff().require_grad();
        let twice = scale.clone() * 2;
        let y = x.clone() / scale * twice; // 2 * x, so the gradient is 2
        let row = if transposed { y.transpose() } else { y.reshape([1, 2]) };
        show(key, x.grad(&row.sum().backward()).expect("a gradient"));
    }

    let x = floats([1.5, -2., -0.5, 3.]);
    show("qr", gradient(&x, |x| qr(x.reshape([2, 2]), true).1.sum()));
    // ANCHOR_END: fusion
}

fn log1p() {
    // ANCHOR: log1p
    let x = floats::<1>([2e-8]);
    let y = x.clone().log1p();
    show("times 1e8", y.clone() * 1e8);

    let series = x.clone() - x.clone().square() / 2;
    show("fixed", y.mask_where(x.abs().lower_elem(1e-3), series) * 1e8);
    // ANCHOR_END: log1p
}

fn pow() {
    // ANCHOR: pow
    let (x, y) = (floats::<1>([0., 4.]), floats::<1>([0., 0.]));
    let power = x.clone().powf(y.clone());
    show("to the 0", power.clone());
    show("fixed 0", power.mask_fill(y.equal_scalar(0), 1));
    show("to the -0.5", x.clone().powf_scalar(-0.5));
    show("fixed -0.5", x.clone().sqrt().recip());
    show("sqrt gradient", gradient(&x, |x| x.sqrt()));
    show("fixed gradient", gradient(&x, |x| (x + 1e-4).sqrt()));

    let x = floats::<1>([NAN, 2.]);
    show("cube", x.clone().powi_scalar(3));
    show("fixed cube", x.clone() * x.clone() * x);
    // ANCHOR_END: pow
}

fn asin() {
    // ANCHOR: asin
    let x = floats::<1>([0.6, 0.7, 0.9]);
    let other_side = (1f32 - x.clone() * x.clone()).sqrt();
    show("asin", x.clone().asin());
    show("fixed asin", x.clone().atan2(other_side.clone()));
    show("acos", x.clone().acos());
    show("fixed acos", other_side.atan2(x));

    let x = floats::<1>([1e20]);
    let rest = (1f32 - x.clone().recip().square()).sqrt().log1p();
    show("acosh", x.clone().acosh());
    show("fixed acosh", x.log() + rest);
    // ANCHOR_END: asin
}

fn indices() {
    // ANCHOR: indices
    let best = ids([3, 9, 4]).argmax(0).into_data();
    println!("type: {:?}", best.dtype());
    println!("reads as i64: {}", best.as_slice::<i64>().is_ok());
    println!("fixed: {:?}", best.iter::<i64>().collect::<Vec<_>>());
    // ANCHOR_END: indices
}

fn compare() {
    let pool = |x: Tensor<1>| max_pool1d(x.unsqueeze(), MaxPoolOptions::new([2]));
    let scatter_max =
        |x: Tensor<1>, y| x.scatter(0, ids([0, 1, 2, 3]), y, IndexingUpdateOp::Max);
    // ANCHOR: compare
    let x = floats::<1>([1., NAN, 3., 2.]);
    let nans = x.clone().is_nan();
    show("pool", pool(x.clone()));
    let spoilt = pool(nans.clone().float()).bool();
    show("fixed pool", pool(x.clone()).mask_fill(spoilt, NAN));

    let scattered = scatter_max(x.clone(), x.zeros_like());
    show("scatter", scattered.clone());
    show("fixed scatter", scattered.mask_fill(nans, NAN));

    show("topk", x.clone().topk(2, 0));
    show("fixed topk", x.clone().sort_descending(0).narrow(0, 0, 2));

    show("all", x.clone().all_dim(0).float());
    show("fixed all", x.bool().all_dim(0).float());
    // ANCHOR_END: compare
}

fn functions() {
    // ANCHOR: functions
    let x = floats::<1>([NAN, 1.]);
    let keep_nan = |y: Tensor<1>| y.mask_fill(x.clone().is_nan(), NAN);
    show("sigmoid", sigmoid(x.clone()));
    show("fixed sigmoid", keep_nan(sigmoid(x.clone())));
    show("atan", x.clone().atan());
    show("fixed atan", keep_nan(x.clone().atan()));
    show("atan2", x.clone().atan2(x.ones_like()));
    show("fixed atan2", keep_nan(x.clone().atan2(x.ones_like())));

    // A trip through the host after each step keeps the steps out of one shader.
    let apart = |y: Tensor<1>| floats::<1>(y.into_data());
    let sum = apart(apart(apart(-x).exp()) + 1);
    show("sigmoid in steps", apart(-apart(sum.log())).exp());
    // ANCHOR_END: functions
}

fn infinity() {
    // ANCHOR: infinity
    let x = floats::<1>([-INF, 1.]);
    let y = log_sigmoid(x.clone());
    show("log_sigmoid", y.clone());
    show("fixed log_sigmoid", y.mask_fill(x.clone().equal_scalar(-INF), -INF));

    let y = x.clone().hypot(x.clone());
    show("hypot", y.clone());
    show("fixed hypot", y.mask_fill(x.is_inf(), INF));

    let (x, divisor) = (floats::<1>([1.5]), floats::<1>([INF]));
    let y = x.clone().remainder(divisor.clone());
    show("remainder", y.clone());
    show("fixed remainder", y.mask_where(divisor.is_inf(), x));
    // ANCHOR_END: infinity
}

fn spread() {
    let resize = |x: Tensor<1>| {
        let bilinear = InterpolateOptions::new(Bilinear).with_align_corners(false);
        interpolate(x.unsqueeze(), bilinear.with_output_size([1, 4]))
    };
    let attend = |query: Tensor<1>| {
        let keys = floats::<2>([[1., 2.], [3., 4.]]).unsqueeze::<4>();
        attention(query.unsqueeze(), keys.clone(), keys, None, None, Default::default())
    };
    // ANCHOR: spread
    let x = floats::<1>([1., NAN]);
    show("resize", resize(x.clone()));
    show("attention", attend(x.clone()));

    println!("found: {}", x.clone().contains_nan().into_scalar::<bool>());
    let clean = x.clone().mask_fill(x.is_nan(), 0);
    show("fixed resize", resize(clean.clone()));
    show("fixed attention", attend(clean));
    // ANCHOR_END: spread
}

fn logit() {
    // ANCHOR: logit
    let x = floats([0., 0.5]);
    show("gradient", gradient(&x, |x| (x.clone() / (1f32 - x)).log()));
    show("fixed", gradient(&x, |x| x.clone().log() - (1f32 - x).log()));
    show("infinity times 0", floats::<1>([INF]) * floats([0.]));
    // ANCHOR_END: logit
}

fn grid() {
    // ANCHOR: grid
    let one_image = Tensor::<4>::ones([1, 1, 2, 2], &device());
    let two_grids = Tensor::<4>::zeros([2, 1, 1, 2], &device());
    show("sampled", one_image.grid_sample_2d(two_grids, GridSampleOptions::default()));
    // ANCHOR_END: grid
}
