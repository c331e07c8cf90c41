//! PyTorch's assignments through a slice or a mask, and its buckets, in burn.

use burn::tensor::{Device, Int, Tensor, s};

fn main() -> ports_burn::Result {
    ports_burn::cpu_only();
    let x = Tensor::<2>::from_floats([[2., 4.], [6., 8.], [3., 9.]], &Device::flex());
    match ports_burn::case().as_str() {
        "slice" => slice(x),
        "mask" => mask(x),
        "gradient" => gradient(x),
        "buckets" => buckets(x),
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

fn gradient(x: Tensor<2>) {
    let device = Device::flex().autodiff();
    let count = Tensor::<2>::from_floats([[2.], [0.], [3.]], &device);
    let mask = count.clone().greater_scalar(0.0).expand(x.shape());
    for (key, divisor) in [("plain", count.clone()), ("clamped", count.clamp_min(1.0))]
    {
        let x = Tensor::<2>::from_data(x.to_data(), &device).require_grad();
        let grads =
            x.clone().mask_where(mask.clone(), x.clone() / divisor).sum().backward();
        show(key, x.grad(&grads).expect("x has a gradient"));
    }
}

fn buckets(x: Tensor<2>) {
    let edges = Tensor::<1>::from_floats([3., 5., 8.], &x.device());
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
