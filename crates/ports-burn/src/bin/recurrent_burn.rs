//! PyTorch's fused LSTM, GRU and attention weights in burn.

use burn::module::Module;
use burn::nn::activation::ActivationConfig;
use burn::nn::attention::{MhaInput, MultiHeadAttentionConfig};
use burn::nn::gru::{BiGruConfig, Gru, GruConfig};
use burn::nn::transformer::{TransformerEncoderConfig, TransformerEncoderInput};
use burn::nn::{
    BatchNormConfig, BiLstm, BiLstmConfig, Linear, LinearConfig, Lstm, LstmConfig,
    LstmState,
};
use burn::store::{
    ModuleSnapshot, ModuleStore, PyTorchToBurnAdapter, PytorchStore, SafetensorsStore,
    bridge,
};
use burn::tensor::{Device, Tensor, TensorData};
use ports_burn::Result;

// ANCHOR: split
/// Cuts each saved tensor by rows, into one part for each of its `names`.
fn load_split(
    model: &mut impl Module,
    mut store: impl ModuleStore,
    names: impl Fn(&str) -> Vec<String>,
) -> Result {
    let mut parts = Vec::new();
    for (key, fused) in store.get_all_tensors().map_err(|error| error.to_string())? {
        if key.ends_with("num_batches_tracked") {
            continue; // burn's batch norm keeps no such count
        }
        let (names, bytes) = (names(key), fused.to_bytes()?);
        let mut shape = fused.shape.to_vec();
        if let Some(rows) = shape.first_mut() {
            *rows /= names.len();
        }
        for (part, name) in bytes.chunks(bytes.len() / names.len()).zip(names) {
            let data =
                TensorData::from_bytes_vec(part.to_vec(), shape.clone(), fused.dtype);
            parts.push(bridge::from_data(data, name, None));
        }
    }
    // The adapter transposes each part that goes into a `Linear`.
    let result = model.apply(parts, None, Some(Box::new(PyTorchToBurnAdapter)), true);
    if result.errors.len() + result.missing.len() + result.unused.len() > 0 {
        return Err(result.to_string().into());
    }
    Ok(())
}
// ANCHOR_END: split

// ANCHOR: gates
// In the order of PyTorch's rows.
const LSTM: &[&str] = &["input_gate", "forget_gate", "cell_gate", "output_gate"];
const GRU: &[&str] = &["reset_gate", "update_gate", "new_gate"];

/// `rnn.bias_hh_l1` becomes `rnn.1.input_gate.hidden_transform.bias`, and so on.
fn gate_names(key: &str, gates: &[&str], bidirectional: bool) -> Vec<String> {
    let (path, name) = key.split_at(key.rfind('.').map_or(0, |dot| dot + 1));
    let words: Vec<_> = name.split('_').collect();
    let [kind, side @ ("ih" | "hh"), layer, rest @ ..] = &words[..] else {
        return vec![key.into()];
    };
    let layer = layer.trim_start_matches('l');
    let side = if *side == "ih" { "input_transform" } else { "hidden_transform" };
    let way = match rest {
        ["reverse"] => ".reverse",
        _ if bidirectional => ".forward",
        _ => "",
    };
    gates
        .iter()
        .map(|gate| format!("{path}{layer}{way}.{gate}.{side}.{kind}"))
        .collect()
}
// ANCHOR_END: gates

// ANCHOR: attention
/// `in_proj_weight` becomes `query.weight`, `key.weight` and `value.weight`.
fn attention_names(key: &str) -> Vec<String> {
    if !key.contains("in_proj_") {
        return vec![key.replace("out_proj.", "output.")];
    }
    ["query.", "key.", "value."].map(|part| key.replace("in_proj_", part)).into()
}
// ANCHOR_END: attention

fn main() -> Result {
    ports_burn::cpu_only();
    std::env::set_current_dir("../../experiments/recurrent")?;
    let device = Device::flex();
    let numbers = (0..24).map(|step| (step * 7 % 11 - 5) as f32 / 4.).collect();
    let x =
        Tensor::<3>::from_data(TensorData::new::<f32, _>(numbers, [2, 3, 4]), &device);
    match ports_burn::case().as_str() {
        "direct" => direct(&device)?,
        "renamed" => renamed(&device)?,
        "right" => right(x, &device)?,
        "wrong" => wrong(x, &device)?,
        "guard" => guard(&device),
        "tagger" => tagger(x, &device)?,
        "attention" => attention(x, &device)?,
        other => return Err(format!("no case named {other}").into()),
    }
    Ok(())
}

fn show(key: &str, tensor: Tensor<3>) {
    println!("{key}: {:.6?}", tensor.into_data().iter::<f32>().collect::<Vec<_>>());
}

fn direct(device: &Device) -> Result {
    // ANCHOR: direct
    let mut lstm = LstmConfig::new(4, 2, true).init(device);
    let mut store = PytorchStore::from_file("lstm.pth").allow_partial(true);
    let result = lstm.load_from(&mut store)?;
    // ANCHOR_END: direct
    println!("applied: {}", result.applied.len());
    println!("missing: {}", result.missing.len());
    println!("unused: {:?}", result.unused);
    if let Err(error) = lstm.load_from(&mut PytorchStore::from_file("lstm.pth")) {
        println!("lstm error: {error}");
    }
    Ok(())
}

fn renamed(device: &Device) -> Result {
    let mut lstm = LstmConfig::new(4, 2, true).init(device);
    let store = PytorchStore::from_file("lstm.pth")
        .with_key_remapping("weight_ih_l0", "input_gate.input_transform.weight");
    // Without validation, the errors come as a list, and not inside a long summary.
    let mut store = store.validate(false).allow_partial(true);
    for error in lstm.load_from(&mut store)?.errors {
        println!("load error: {error}");
    }
    Ok(())
}

fn lstm(config: LstmConfig, gates: &[&str], device: &Device) -> Result<Lstm> {
    let mut layers = vec![config.init(device)];
    let store = PytorchStore::from_file("lstm.pth");
    load_split(&mut layers, store, |key| gate_names(key, gates, false))?;
    Ok(layers.remove(0))
}

fn gru(config: GruConfig, gates: &[&str], device: &Device) -> Result<Gru> {
    let mut layers = vec![config.init(device)];
    let store = PytorchStore::from_file("gru.pth");
    load_split(&mut layers, store, |key| gate_names(key, gates, false))?;
    Ok(layers.remove(0))
}

fn right(x: Tensor<3>, device: &Device) -> Result {
    // ANCHOR: lstm
    let mut layers = vec![LstmConfig::new(4, 2, true).init(device)];
    let store = PytorchStore::from_file("lstm.pth");
    load_split(&mut layers, store, |key| gate_names(key, LSTM, false))?;
    let (output, _state) = layers[0].forward(x.clone(), None);
    // ANCHOR_END: lstm
    show("lstm", output);
    let (hidden, cell) = (Tensor::ones([2, 2], device), Tensor::zeros([2, 2], device));
    let state = LstmState::new(cell, hidden);
    show("lstm with a state", layers[0].forward(x.clone(), Some(state)).0);
    let layer =
        lstm(LstmConfig::new(4, 2, true).with_batch_first(false), LSTM, device)?;
    show("lstm, default layout", layer.forward(x.clone(), None).0);

    let layer = gru(GruConfig::new(4, 2, true), GRU, device)?;
    show("gru", layer.forward(x.clone(), None));
    let output = layer.forward(x.clone().swap_dims(0, 1), None).swap_dims(0, 1);
    show("gru, default layout", output);

    let mut layers =
        [4, 2 * 2].map(|n| BiGruConfig::new(n, 2, true).init(device)).to_vec();
    let store =
        PytorchStore::from_file("deep_gru.pth").with_key_remapping(r"^rnn\.", "");
    load_split(&mut layers, store, |key| gate_names(key, GRU, true))?;
    show("deep gru", layers.iter().fold(x, |x, layer| layer.forward(x, None).0));
    Ok(())
}

fn wrong(x: Tensor<3>, device: &Device) -> Result {
    let fields = ["input_gate", "forget_gate", "output_gate", "cell_gate"];
    let layer = lstm(LstmConfig::new(4, 2, true), &fields, device)?;
    show("lstm order", layer.forward(x.clone(), None).0);
    let fields = ["update_gate", "reset_gate", "new_gate"];
    let layer = gru(GruConfig::new(4, 2, true), &fields, device)?;
    show("gru order", layer.forward(x.clone(), None));
    let layer = gru(GruConfig::new(4, 2, true).with_reset_after(false), GRU, device)?;
    show("reset before", layer.forward(x.clone(), None));

    let mut layer = lstm(LstmConfig::new(4, 2, true), LSTM, device)?;
    let (hidden, cell) = (Tensor::ones([2, 2], device), Tensor::zeros([2, 2], device));
    show("state order", layer.forward(x.clone(), Some(LstmState::new(hidden, cell))).0);
    let gates = [&mut layer.input_gate, &mut layer.cell_gate, &mut layer.output_gate];
    for gate in gates.into_iter().chain(&mut layer.forget_gate) {
        gate.hidden_transform.bias = None;
    }
    show("one bias", layer.forward(x, None).0);
    Ok(())
}

/// Models that do not fit their file.
fn guard(device: &Device) {
    let refuses =
        |key, config| println!("{key}: {}", lstm(config, LSTM, device).is_err());
    refuses("refuses unused", LstmConfig::new(4, 2, false));
    refuses("refuses a shape", LstmConfig::new(4, 3, true));
    let mut layers = [0, 1].map(|_| LstmConfig::new(4, 2, true).init(device)).to_vec();
    let store = PytorchStore::from_file("lstm.pth");
    let result = load_split(&mut layers, store, |key| gate_names(key, LSTM, false));
    println!("refuses missing: {}", result.is_err());
    let store = PytorchStore::from_file("projected.pth");
    let mut layers = vec![LstmConfig::new(4, 2, true).init(device)];
    let result = load_split(&mut layers, store, |key| gate_names(key, LSTM, false));
    println!("refuses a projection: {}", result.is_err());
    let mut norm = BatchNormConfig::new(4).init(device);
    let store = PytorchStore::from_file("norm.pth");
    let result = load_split(&mut norm, store, |key| gate_names(key, LSTM, false));
    println!("takes a batch norm: {}", result.is_ok());
}

fn tagger(x: Tensor<3>, device: &Device) -> Result {
    // ANCHOR: tagger
    #[derive(Module, Debug)]
    struct Tagger {
        rnn: Vec<BiLstm>,
        fc: Linear,
    }

    // The second layer reads both directions of the first: 2 × 2 features.
    let rnn = [4, 2 * 2].map(|inputs| BiLstmConfig::new(inputs, 2, true).init(device));
    let mut model =
        Tagger { rnn: rnn.into(), fc: LinearConfig::new(4, 3).init(device) };
    let store = PytorchStore::from_file("tagger.pth");
    load_split(&mut model, store, |key| gate_names(key, LSTM, true))?;
    let forward = |x: Tensor<3>| {
        model.fc.forward(model.rnn.iter().fold(x, |x, layer| layer.forward(x, None).0))
    };
    // ANCHOR_END: tagger
    show("tagger", forward(x.clone()));
    let short = x.narrow(0, 1, 1).narrow(1, 0, 2);
    let padded = Tensor::cat(vec![short.clone(), Tensor::zeros([1, 1, 4], device)], 1);
    show("padded", forward(padded).narrow(1, 0, 2));
    show("cut", forward(short));
    Ok(())
}

fn attention(x: Tensor<3>, device: &Device) -> Result {
    let mut layer = MultiHeadAttentionConfig::new(4, 2).init(device);
    let mut store = PytorchStore::from_file("attention.pth").allow_partial(true);
    println!("applied with no split: {}", layer.load_from(&mut store)?.applied.len());
    load_split(&mut layer, PytorchStore::from_file("attention.pth"), attention_names)?;
    show("attention", layer.forward(MhaInput::self_attn(x.clone())).context);

    for (key, norm_first) in [("encoder", false), ("encoder, norm first", true)] {
        // ANCHOR: encoder
        let config = TransformerEncoderConfig::new(4, 8, 2, 2) // width, inner, heads, layers
            .with_activation(ActivationConfig::Relu)
            .with_norm_first(norm_first);
        let [norm1, norm2] =
            if norm_first { ["norm_2", "norm_1"] } else { ["norm_1", "norm_2"] };
        let store = SafetensorsStore::from_file("encoder.safetensors")
            .with_key_remapping("self_attn", "mha")
            .with_key_remapping("linear1", "pwff.linear_inner")
            .with_key_remapping("linear2", "pwff.linear_outer")
            .with_key_remapping("norm1", norm1)
            .with_key_remapping("norm2", norm2);
        let mut encoder = config.init(device);
        load_split(&mut encoder, store, attention_names)?;
        // ANCHOR_END: encoder
        let input = || TransformerEncoderInput::new(x.clone());
        show(key, encoder.forward(input()));

        // Each mistake is made in the model that has just given the right answer.
        let default = TransformerEncoderConfig::new(4, 8, 2, 2).activation;
        for layer in &mut encoder.layers {
            if norm_first {
                std::mem::swap(&mut layer.norm_1, &mut layer.norm_2);
            } else {
                layer.pwff.activation = default.init(device);
            }
        }
        let mistake = if norm_first { "norms by number" } else { "default activation" };
        show(mistake, encoder.forward(input()));
    }
    Ok(())
}
