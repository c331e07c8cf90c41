//! Each kind of PyTorch checkpoint, given to burn's stores.

use burn::module::{Module, Param};
use burn::nn::conv::{Conv2d, Conv2dConfig};
use burn::nn::{
    BatchNorm, BatchNormConfig, EmbeddingConfig, InstanceNormConfig, LayerNorm,
    LayerNormConfig, Linear, LinearConfig,
};
use burn::store::burn_pack::Tensor as Saved;
use burn::store::{
    FloatCastAdapter, ModuleAdapter, ModuleSnapshot, ModuleStore, PyTorchToBurnAdapter,
    PytorchStore, SafetensorsStore, bridge,
};
use burn::tensor::{DType, Device, Tensor};
use ports_burn::Result;

// ANCHOR: net
#[derive(Module, Debug)]
struct Net {
    conv: Conv2d,
    bn: BatchNorm,
    fc1: Linear,
    fc2: Linear,
}

impl Net {
    fn new(device: &Device) -> Self {
        Self {
            conv: Conv2dConfig::new([2, 3], [2, 2]).init(device),
            bn: BatchNormConfig::new(3).init(device),
            fc1: LinearConfig::new(3, 3).init(device),
            fc2: LinearConfig::new(3, 3).init(device),
        }
    }

    fn forward(&self, x: Tensor<4>) -> Tensor<2> {
        let x = self.bn.forward(self.conv.forward(x)).flatten(1, 3);
        self.fc2.forward(self.fc1.forward(x).tanh())
    }
}
// ANCHOR_END: net

fn main() -> Result {
    ports_burn::cpu_only();
    std::env::set_current_dir("../../experiments/checkpoints")?;
    match ports_burn::case().as_str() {
        "plain" => plain()?,
        "crossed" => crossed(),
        "broken" => broken(),
        "npz" => pickles(&["net.npz"]),
        "tied" => tied(),
        "prefix" => prefix(),
        "list" => list()?,
        "formats" => pickles(&["legacy.pth", "module.pth", "script.pt"]),
        "nested" => nested(),
        "views" => {
            pickles(&["channels_last.pth", "sliced.pth", "transposed.pth", "flat.pth"])
        }
        "half" => pickles(&["bf16.pth"]),
        "f16" => pickles(&["f16.pth"]),
        "half_fix" => half_fix()?,
        "types" => types()?,
        "shards" => shards()?,
        "keys" => keys()?,
        "rename" => rename(),
        "gamma" => gamma()?,
        "optional" => optional()?,
        "missing" => missing(),
        "strict" => strict()?,
        other => return Err(format!("no case named {other}").into()),
    }
    Ok(())
}

fn new() -> Net {
    Net::new(&Device::flex())
}

fn pth(file: &str) -> PytorchStore {
    PytorchStore::from_file(file)
}

fn safetensors(file: &str) -> SafetensorsStore {
    SafetensorsStore::from_file(file).with_from_adapter(PyTorchToBurnAdapter)
}

/// Prints the model's output, so that a wrong value shows as well as an error.
fn show(key: &str, net: &Net) {
    let x = Tensor::<1>::from_floats([0., 1., 2., 3., 4., 5., 6., 7.], &Device::flex());
    let output = net.forward(x.reshape([1, 2, 2, 2]) / 4).into_data();
    println!("{key}: {:.4?}", output.iter::<f32>().collect::<Vec<_>>());
}

/// Prints an error's first line. The case `missing` shows a whole one.
fn report(key: &str, error: impl ToString) {
    let error = error.to_string();
    println!("{key} error: {}", error.lines().next().unwrap_or(""));
}

fn run(key: &str, mut store: impl ModuleStore) {
    let mut net = new();
    match net.load_from(&mut store) {
        Ok(_) => show(key, &net),
        Err(error) => report(key, error),
    }
}

fn pickles(files: &[&str]) {
    for file in files {
        run(file, pth(file));
    }
}

fn plain() -> Result {
    let (mut net, mut other) = (new(), new());
    // ANCHOR: plain
    net.load_from(&mut PytorchStore::from_file("net.pth"))?;

    let store = SafetensorsStore::from_file("net.safetensors");
    other.load_from(&mut store.with_from_adapter(PyTorchToBurnAdapter))?;
    // ANCHOR_END: plain
    show("net.pth", &net);
    show("net.safetensors", &other);
    pickles(&["net.bin"]);
    run("no adapter", SafetensorsStore::from_file("net.safetensors"));
    Ok(())
}

fn crossed() {
    run("safetensors as pth", pth("net.safetensors"));
    run("pth as safetensors", safetensors("net.pth"));
}

fn broken() {
    run("pointer as pth", pth("pointer.bin"));
    run("pointer as safetensors", safetensors("pointer.bin"));
    pickles(&["cut.pth"]);
    run("cut.safetensors", safetensors("cut.safetensors"));
}

fn nested() {
    pickles(&["nested.pth"]);
    for (file, key) in [("nested.pth", "model"), ("nested.ckpt", "state_dict")] {
        run(key, pth(file).with_top_level_key(key));
    }
    run("extras.pth", pth("extras.pth").with_top_level_key("model"));
}

fn tied() {
    pickles(&["tied.pth"]);
    for file in ["tied.safetensors", "tied.converted.safetensors"] {
        run(file, safetensors(file));
    }
}

// ANCHOR: apply
/// Loads PyTorch's tensors as f32. `Saved` is `burn::store::burn_pack::Tensor`.
fn load_f32(model: &mut impl Module, tensors: Vec<Saved>) -> Result {
    let adapter = PyTorchToBurnAdapter.chain(FloatCastAdapter::to(DType::F32));
    let result = model.apply(tensors, None, Some(Box::new(adapter)), true);
    // Unlike `load_from`, `apply` never fails by itself.
    if !result.missing.is_empty() || !result.errors.is_empty() {
        return Err(result.to_string().into());
    }
    Ok(())
}
// ANCHOR_END: apply

fn half_fix() -> Result {
    for file in ["f16.pth", "bf16.pth"] {
        let mut net = new();
        net.load_from(&mut pth(file))?;
        println!("{file} loads as: {:?}", net.fc1.weight.val().dtype());
        let mut net = new();
        // ANCHOR: half_fix
        let mut store = PytorchStore::from_file(file);
        load_f32(&mut net, store.get_all_tensors()?.values().cloned().collect())?;
        // ANCHOR_END: half_fix
        show(file, &net);
    }
    let adapter = PyTorchToBurnAdapter.chain(FloatCastAdapter::to(DType::F32));
    let store = SafetensorsStore::from_file("bf16.safetensors");
    run("bf16.safetensors", store.with_from_adapter(adapter));
    Ok(())
}

fn types() -> Result {
    let mut store = pth("types.pth").with_key_remapping(r"^embedding\.", "");
    for key in ["int64", "int32", "bool"] {
        let data = bridge::to_data(store.get_tensor(key)?.ok_or(key)?)?;
        println!("{key}: {:?}", data.iter::<i64>().collect::<Vec<_>>());
    }
    let mut embedding = EmbeddingConfig::new(4, 2).init(&Device::flex());
    let result = embedding.load_from(&mut store)?;
    // ANCHOR: row
    let token = 2;
    let row = embedding.weight.val().slice(token).into_data();
    // ANCHOR_END: row
    println!("row: {:.4?}", row.iter::<f32>().collect::<Vec<_>>());
    println!("unused: {:?}", result.unused);
    Ok(())
}

fn shards() -> Result {
    let files =
        ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"];
    run("index", safetensors("model.safetensors.index.json"));
    run("first shard", safetensors(files[0]));
    let mut net = new();
    // ANCHOR: shards
    let mut tensors = Vec::new();
    for file in files {
        let mut store = SafetensorsStore::from_file(file);
        tensors.extend(store.get_all_tensors()?.values().cloned());
    }
    load_f32(&mut net, tensors)?;
    // ANCHOR_END: shards
    show("all shards", &net);
    let (mut net, mut tensors) = (new(), Vec::new());
    for n in [1, 2] {
        let mut store = pth(&format!("pytorch_model-0000{n}-of-00002.bin"))
            .map_indices_contiguous(false);
        tensors.extend(store.get_all_tensors()?.values().cloned());
    }
    println!(
        "refuses a part: {}",
        load_f32(&mut new(), tensors[1..].to_vec()).is_err()
    );
    load_f32(&mut net, tensors)?;
    show("bin shards", &net);
    let later = || pth("mlp-00002-of-00002.bin");
    println!("a later shard: {:?}", later().keys()?);
    println!("as saved: {:?}", later().map_indices_contiguous(false).keys()?);
    Ok(())
}

fn keys() -> Result {
    let weights = |keys: Vec<String>| -> Vec<_> {
        keys.into_iter().filter(|key| key.ends_with("weight")).collect()
    };
    println!("by default: {:?}", weights(pth("sequential.pth").keys()?));
    let mut store = pth("sequential.pth").map_indices_contiguous(false);
    println!("as saved: {:?}", weights(store.keys()?));
    Ok(())
}

fn prefix() {
    pickles(&["parallel.pth", "compiled.pth"]);
    run("module", pth("parallel.pth").with_key_remapping(r"^module\.", ""));
    run("_orig_mod", pth("compiled.pth").with_key_remapping(r"^_orig_mod\.", ""));
}

#[derive(Module, Debug)]
struct Mlp {
    layers: Vec<Linear>,
}

fn mlp(depth: usize) -> Mlp {
    let layer = |_| LinearConfig::new(3, 3).init(&Device::flex());
    Mlp { layers: (0..depth).map(layer).collect() }
}

fn run_mlp(key: &str, mut store: impl ModuleStore) {
    let mut model = mlp(2);
    if let Err(error) = model.load_from(&mut store) {
        return report(key, error);
    }
    let x = model.layers[0].forward(Tensor::<2>::ones([1, 3], &Device::flex()));
    let output = model.layers[1].forward(x.tanh()).into_data();
    println!("{key}: {:.4?}", output.iter::<f32>().collect::<Vec<_>>());
}

fn list() -> Result {
    run_mlp("mlp.pth", pth("mlp.pth"));
    run_mlp("mlp.safetensors", safetensors("mlp.safetensors"));
    run_mlp("renumbered", safetensors("mlp.safetensors").map_indices_contiguous(true));
    println!("one layer, unused: {:?}", mlp(1).load_from(&mut pth("mlp.pth"))?.unused);
    Ok(())
}

fn rename() {
    pickles(&["sequential.pth"]);
    // ANCHOR: rename
    // From the key in the file, to the name in the model.
    let store = PytorchStore::from_file("sequential.pth")
        .with_key_remapping(r"^0\.", "conv.")
        .with_key_remapping(r"^1\.", "bn.")
        .with_key_remapping(r"^3\.", "fc1.")
        .with_key_remapping(r"^5\.", "fc2.");
    // ANCHOR_END: rename
    run("renamed", store);
}

fn missing() {
    if let Err(error) = new().load_from(&mut pth("parameters.pth")) {
        println!("parameters.pth error: {error}");
    }
}

fn strict() -> Result {
    for file in ["parameters.pth", "net.pth"] {
        let mut net = new();
        // ANCHOR: strict
        let result =
            net.load_from(&mut PytorchStore::from_file(file).allow_partial(true))?;
        let missing: Vec<_> = result.missing.iter().map(|(name, _)| name).collect();
        println!("{file} missing: {missing:?}");
        println!("{file} unused: {:?}", result.unused);
        // ANCHOR_END: strict
        println!("{file} is_success: {}", result.is_success());
        show(file, &net);
    }
    Ok(())
}

/// A layer of one's own, with the names that burn gives to a norm's parameters.
#[derive(Module, Debug)]
struct OwnNorm {
    gamma: Param<Tensor<1>>,
    beta: Param<Tensor<1>>,
}

fn print_missing(
    key: &str,
    mut model: impl Module,
    mut store: impl ModuleStore<Error: std::error::Error + Send + Sync + 'static>,
) -> Result {
    let result = model.load_from(&mut store)?;
    let mut missing: Vec<_> = result.missing.iter().map(|(name, _)| name).collect();
    missing.sort();
    println!("{key}, missing: {missing:?}");
    Ok(())
}

fn gamma() -> Result {
    let norm = || BatchNormConfig::new(3).init(&Device::flex());
    let pth = || pth("net.pth").with_key_remapping(r"^bn\.", "").allow_partial(true);
    let bare = || {
        SafetensorsStore::from_file("net.safetensors")
            .with_key_remapping(r"^bn\.", "")
            .allow_partial(true)
    };
    print_missing("PytorchStore", norm(), pth())?;
    print_missing("no adapter", norm(), bare())?;
    print_missing("adapter", norm(), bare().with_from_adapter(PyTorchToBurnAdapter))?;
    let own = || OwnNorm { gamma: norm().gamma, beta: norm().beta };
    print_missing("own layer", own(), pth())?;
    let instance = || InstanceNormConfig::new(3).init(&Device::flex());
    print_missing("InstanceNorm", instance(), pth())?;
    let renamed = || {
        pth()
            .with_key_remapping("^weight$", "gamma")
            .with_key_remapping("^bias$", "beta")
    };
    print_missing("own layer renamed", own(), renamed())?;
    print_missing("InstanceNorm renamed", instance(), renamed())
}

// ANCHOR: optional
#[derive(Module, Debug)]
struct Block {
    ln0: Option<LayerNorm>,
    fc: Linear,
}
// ANCHOR_END: optional

#[derive(Module, Debug)]
struct Uneven {
    blocks: Vec<Block>,
}

fn uneven(norms: usize) -> Uneven {
    let block = |index| Block {
        ln0: (index < norms).then(|| LayerNormConfig::new(3).init(&Device::flex())),
        fc: LinearConfig::new(3, 3).init(&Device::flex()),
    };
    Uneven { blocks: (0..2).map(block).collect() }
}

fn optional() -> Result {
    print_missing(
        "ln0 in each block",
        uneven(2),
        pth("uneven.pth").allow_partial(true),
    )?;
    let mut model = uneven(1);
    model.load_from(&mut pth("uneven.pth"))?;
    let mut x = Tensor::<2>::from_floats([[0., 1., 2.]], &Device::flex());
    for block in &model.blocks {
        if let Some(norm) = &block.ln0 {
            x = norm.forward(x);
        }
        x = block.fc.forward(x);
    }
    let output: Vec<f32> = x.into_data().iter().collect();
    println!("ln0 in the first: {output:.4?}");
    Ok(())
}
