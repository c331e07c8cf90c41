//! PyTorch's assignments through a slice or a mask, and its buckets, in burn.

use burn::tensor::{Device, Int, Tensor, s};

fn main() -> ports_burn::Result {
    ports_burn::cpu_only();
    let x = Tensor::<2>::from_floats([[2., 4.], [6., 8.], [3., 9.]], &Device::flex());
    match ports_burn::case().as_str() {
        "slice" => slice(x),
        "mask" => mask(x),
        "gradient" => gradient(x, [[2.], [0.], [3.]]),
        "fraction" => gradient(x, [[0.5], [0.], [0.75]]),
        "buckets" => buckets(x, Tensor::from_floats([3., 5., 8.], &Device::flex())),
        "many" => {
            let x = Tensor::from_floats([[280., 1000., f32::NAN]], &Device::flex());
            buckets(x, Tensor::<1, Int>::arange(0..300, &Device::flex()).float())
        }
        other => return Err(format!("no case named {other}").into()),
    }
    Ok(())
}

fn show(key: &str, tensor: Tensor<2>) {
    println!("{key}: {:?}", tensor.into_data().iter::<f32>().collect::<Vec<_>>());
}

fn slice(x: Tensor<2>) {
    let old = x.clone();
    // ANCHOR: slice
    let x = x.slice_fill(s![.., 0], 1.0);
    // ANCHOR_END: slice
    show("x", x);
    show("old", old);
}

fn mask(x: Tensor<2>) {
    let count = Tensor::<2>::from_floats([[2.], [0.], [3.]], &x.device());
    // ANCHOR: mask
    let mask = count.clone().greater_scalar(0.0).expand(x.shape());
    let x = x.clone().mask_where(mask, x / count);
    // ANCHOR_END: mask
    show("x", x);
}

fn gradient(x: Tensor<2>, count: [[f32; 1]; 3]) {
    let device = Device::flex().autodiff();
    let count = Tensor::<2>::from_floats(count, &device);
    let mask = count.clone().greater_scalar(0.0).expand(x.shape());
    // ANCHOR: safe
    let safe = count.clone().mask_fill(count.clone().lower_equal_scalar(0.0), 1.0);
    // ANCHOR_END: safe
    let clamped = count.clone().clamp_min(1.0);
    for (key, divisor) in [("plain", count), ("clamped", clamped), ("safe", safe)] {
        let x = Tensor::<2>::from_data(x.to_data(), &device).require_grad();
        let grads =
            x.clone().mask_where(mask.clone(), x.clone() / divisor).sum().backward();
        show(key, x.grad(&grads).expect("x has a gradient"));
    }
}

fn buckets(x: Tensor<2>, edges: Tensor<1>) {
    // ANCHOR: buckets
    let (x, edges) = (x.unsqueeze_dim::<3>(2), edges.unsqueeze::<3>());
    let left = x.clone().greater(edges.clone()).int().sum_dim(2).squeeze_dim(2);
    let right = x.greater_equal(edges).int().sum_dim(2).squeeze_dim(2);
    // ANCHOR_END: buckets
    let numbers =
        |t: Tensor<2, Int>| -> Vec<i64> { t.into_data().iter::<i64>().collect() };
    println!("left: {:?}", numbers(left));
    println!("right: {:?}", numbers(right));
}
