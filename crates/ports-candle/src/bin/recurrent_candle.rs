//! PyTorch's LSTM and GRU weights in candle.

use candle_core::{DType, Device, Result, Tensor};
use candle_nn::rnn::{Direction, LSTMState};
use candle_nn::{LSTMConfig, RNN, VarBuilder, gru, linear, lstm};

fn main() -> ports_candle::Result {
    ports_candle::cpu_only();
    std::env::set_current_dir("../../experiments/recurrent")?;
    let numbers = (0..24).map(|step| (step * 7 % 11 - 5) as f32 / 4.);
    let x = Tensor::from_iter(numbers, &Device::Cpu)?.reshape((2, 3, 4))?;
    match ports_candle::case().as_str() {
        "right" => right(&x)?,
        "wrong" => wrong(&x)?,
        other => return Err(format!("no case named {other}").into()),
    }
    Ok(())
}

fn open(file: &str) -> Result<VarBuilder<'static>> {
    VarBuilder::from_pth(file, DType::F32, &Device::Cpu)
}

fn show(key: &str, tensor: &Tensor) -> Result<()> {
    println!("{key}: {:.6?}", tensor.flatten_all()?.to_vec1::<f32>()?);
    println!("{key} shape: {:?}", tensor.dims());
    Ok(())
}

// ANCHOR: bidirectional
/// One layer of a bidirectional LSTM, on [batch, steps, features].
fn bilstm(
    x: &Tensor,
    hidden: usize,
    layer_idx: usize,
    vb: &VarBuilder,
) -> Result<Tensor> {
    let run = |x: &Tensor, direction| {
        let config = LSTMConfig { layer_idx, direction, ..Default::default() };
        let layer = lstm(x.dim(2)?, hidden, config, vb.clone())?;
        layer.states_to_tensor(&layer.seq(x)?)
    };
    let forward = run(x, Direction::Forward)?;
    // `Backward` only chooses the weights, so turn the steps round, and back again.
    let backward = run(&x.contiguous()?.flip(&[1])?, Direction::Backward)?;
    Tensor::cat(&[forward, backward.contiguous()?.flip(&[1])?], 2)
}
// ANCHOR_END: bidirectional

// ANCHOR: gru
/// One layer of a GRU, on [batch, steps, features].
fn gru_layer(x: &Tensor, hidden: usize, vb: VarBuilder) -> Result<Tensor> {
    let states = gru(x.dim(2)?, hidden, Default::default(), vb)?.seq(x)?;
    Tensor::stack(&states.iter().map(|state| state.h()).collect::<Vec<_>>(), 1)
}
// ANCHOR_END: gru

// ANCHOR: bigru
/// One layer of the bidirectional GRU under `rnn`. `vb` has no prefix yet.
fn bigru(x: &Tensor, hidden: usize, layer: usize, vb: &VarBuilder) -> Result<Tensor> {
    let run = |x: &Tensor, suffix: String| {
        let vb = vb.clone().rename_f(move |name| name.replace("_l0", &suffix));
        gru_layer(x, hidden, vb.pp("rnn"))
    };
    let forward = run(x, format!("_l{layer}"))?;
    let backward = run(&x.contiguous()?.flip(&[1])?, format!("_l{layer}_reverse"))?;
    Tensor::cat(&[forward, backward.contiguous()?.flip(&[1])?], 2)
}
// ANCHOR_END: bigru

fn right(x: &Tensor) -> Result<()> {
    // ANCHOR: lstm
    let vb = VarBuilder::from_pth("lstm.pth", DType::F32, &Device::Cpu)?;
    let layer = lstm(4, 2, LSTMConfig::default(), vb)?;
    let output = layer.states_to_tensor(&layer.seq(x)?)?;
    // ANCHOR_END: lstm
    show("lstm", &output)?;
    let output = layer.states_to_tensor(&layer.seq(&x.transpose(0, 1)?)?)?;
    show("lstm, default layout", &output.transpose(0, 1)?)?;
    let hidden = Tensor::ones((2, 2), DType::F32, &Device::Cpu)?;
    let state = LSTMState::new(hidden.clone(), hidden.zeros_like()?);
    show("lstm with a state", &layer.states_to_tensor(&layer.seq_init(x, &state)?)?)?;
    let output = gru_layer(&x.transpose(0, 1)?, 2, open("gru.pth")?)?;
    show("gru, default layout", &output.transpose(0, 1)?)?;
    show("gru", &gru_layer(x, 2, open("gru.pth")?)?)?;

    let vb = open("deep_gru.pth")?;
    show("deep gru", &bigru(&bigru(x, 2, 0, &vb)?, 2, 1, &vb)?)?;

    // ANCHOR: tagger
    let vb = VarBuilder::from_pth("tagger.pth", DType::F32, &Device::Cpu)?;
    let (rnn, fc) = (vb.pp("rnn"), linear(4, 3, vb.pp("fc"))?);
    let forward = |x: &Tensor| bilstm(&bilstm(x, 2, 0, &rnn)?, 2, 1, &rnn)?.apply(&fc);
    // ANCHOR_END: tagger
    show("tagger", &forward(x)?)?;
    let short = x.narrow(0, 1, 1)?.narrow(1, 0, 2)?;
    show("padded", &forward(&short.pad_with_zeros(1, 0, 1)?)?.narrow(1, 0, 2)?)?;
    show("cut", &forward(&short)?)
}

fn wrong(x: &Tensor) -> Result<()> {
    let config = LSTMConfig { b_hh_init: None, ..Default::default() };
    let layer = lstm(4, 2, config, open("lstm.pth")?)?;
    show("one bias", &layer.states_to_tensor(&layer.seq(x)?)?)?;

    let layer = gru(4, 2, Default::default(), open("gru.pth")?)?;
    show("joined", &layer.states_to_tensor(&layer.seq(x)?)?)?;

    let vb = open("deep_gru.pth")?;
    show("first layer twice", &bigru(&bigru(x, 2, 0, &vb)?, 2, 0, &vb)?)?;

    let (vb, mut x) = (open("tagger.pth")?, x.clone());
    for layer_idx in 0..2 {
        let run = |direction| {
            let config = LSTMConfig { layer_idx, direction, ..Default::default() };
            let layer = lstm(4, 2, config, vb.pp("rnn"))?;
            layer.states_to_tensor(&layer.seq(&x)?)
        };
        x = Tensor::cat(&[run(Direction::Forward)?, run(Direction::Backward)?], 2)?;
    }
    show("not flipped", &x.apply(&linear(4, 3, vb.pp("fc"))?)?)
}
