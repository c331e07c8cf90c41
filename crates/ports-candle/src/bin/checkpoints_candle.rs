//! Each kind of PyTorch checkpoint, given to candle's loaders.

use std::collections::{BTreeSet, HashMap};

use candle_core::pickle::read_pth_tensor_info;
use candle_core::{DType::F32, Device, Result, Tensor};
use candle_nn::{BatchNorm, Conv2d, Linear, VarBuilder, VarMap};

const CPU: &Device = &Device::Cpu;

// ANCHOR: net
struct Net {
    conv: Conv2d,
    bn: BatchNorm,
    fc1: Linear,
    fc2: Linear,
}

impl Net {
    fn load(vb: VarBuilder) -> Result<Self> {
        Ok(Self {
            conv: candle_nn::conv2d(2, 3, 2, Default::default(), vb.pp("conv"))?,
            bn: candle_nn::batch_norm(3, 1e-5, vb.pp("bn"))?,
            fc1: candle_nn::linear(3, 3, vb.pp("fc1"))?,
            fc2: candle_nn::linear(3, 3, vb.pp("fc2"))?,
        })
    }

    fn forward(&self, x: &Tensor) -> Result<Tensor> {
        let x = x.apply(&self.conv)?.apply_t(&self.bn, false)?.flatten_from(1)?;
        x.apply(&self.fc1)?.tanh()?.apply(&self.fc2)
    }
}
// ANCHOR_END: net

fn main() -> ports_candle::Result {
    ports_candle::cpu_only();
    std::env::set_current_dir("../../experiments/checkpoints")?;
    match ports_candle::case().as_str() {
        "plain" => plain()?,
        "crossed" => crossed(),
        "broken" => broken(),
        "npz" => npz(),
        "tied" => tied(),
        "rewrite" => rewrite()?,
        "prefix" => prefix()?,
        "formats" => pickles(&["legacy.pth", "module.pth", "script.pt"]),
        "nested" => nested(),
        "views" => {
            pickles(&["channels_last.pth", "sliced.pth", "transposed.pth", "flat.pth"])
        }
        "half" => half(),
        "types" => types()?,
        "shards" => shards()?,
        "keys" => keys()?,
        "rename" => rename()?,
        "strict" => strict()?,
        "parameters" => parameters()?,
        "yolo" => yolo(),
        other => return Err(format!("no case named {other}").into()),
    }
    Ok(())
}

fn pth(file: &str) -> Result<VarBuilder<'static>> {
    VarBuilder::from_pth(file, F32, CPU)
}

fn safetensors(files: &[&str]) -> Result<VarBuilder<'static>> {
    // SAFETY: nothing changes these files while they are mapped.
    unsafe { VarBuilder::from_mmaped_safetensors(files, F32, CPU) }
}

fn report(key: &str, result: Result<Tensor>) {
    match result.and_then(|tensor| tensor.flatten_all()?.to_vec1::<f32>()) {
        Ok(numbers) => println!("{key}: {numbers:.4?}"),
        Err(error) => println!("{key} error: {error}"),
    }
}

/// Prints the model's output, so that a wrong value shows as well as an error.
fn run(key: &str, vb: Result<VarBuilder>) {
    let output = || {
        let x = (Tensor::arange(0f32, 8., CPU)? / 4.)?.reshape((1, 2, 2, 2))?;
        Net::load(vb?)?.forward(&x)
    };
    report(key, output());
}

fn pickles(files: &[&str]) {
    for file in files {
        run(file, pth(file));
    }
}

fn plain() -> Result<()> {
    // ANCHOR: plain
    let pth = VarBuilder::from_pth("net.pth", F32, &Device::Cpu)?;

    let files = ["net.safetensors"]; // must not change while they are mapped
    let safe =
        unsafe { VarBuilder::from_mmaped_safetensors(&files, F32, &Device::Cpu)? };
    // ANCHOR_END: plain
    run("net.pth", Ok(pth));
    run("net.safetensors", Ok(safe));
    pickles(&["net.bin"]);
    Ok(())
}

fn crossed() {
    run("safetensors as pth", pth("net.safetensors"));
    run("pth as safetensors", safetensors(&["net.pth"]));
}

fn broken() {
    run("pointer as pth", pth("pointer.bin"));
    run("pointer as safetensors", safetensors(&["pointer.bin"]));
    pickles(&["cut.pth"]);
    run("cut.safetensors", safetensors(&["cut.safetensors"]));
}

fn npz() {
    for file in ["net.npz", "compressed.npz"] {
        run(file, VarBuilder::from_npz(file, F32, CPU));
    }
    run("npz as pth", pth("net.npz"));
}

fn rewrite() -> Result<()> {
    let name = format!("checkpoints-{}.safetensors", std::process::id());
    let target = std::env::temp_dir().join(name);
    // ANCHOR: rewrite
    let tensors = candle_core::pickle::read_all("net.pth")?;
    candle_core::safetensors::save(&tensors.into_iter().collect(), &target)?;
    // ANCHOR_END: rewrite
    run("rewritten", safetensors(&[&target.to_string_lossy()]));
    for key in [None, Some("model")] {
        let tensors = candle_core::pickle::read_all_with_key("nested.pth", key)?;
        println!("nested, {}: {}", key.unwrap_or("no key"), tensors.len());
    }
    Ok(std::fs::remove_file(target)?)
}

fn nested() {
    // ANCHOR: whole
    let vb = VarBuilder::from_pth("nested.pth", F32, CPU);
    // ANCHOR_END: whole
    run("nested.pth", vb);
    run("with pp", pth("nested.pth").map(|vb| vb.pp("model")));
    // ANCHOR: inner
    let vb = VarBuilder::from_pth_with_state("nested.pth", F32, "model", CPU);
    // ANCHOR_END: inner
    run("model", vb);
    let key = "state_dict";
    run(key, VarBuilder::from_pth_with_state("nested.ckpt", F32, key, CPU));
    run("extras.pth", VarBuilder::from_pth_with_state("extras.pth", F32, "model", CPU));
}

fn tied() {
    pickles(&["tied.pth"]);
    for file in ["tied.safetensors", "tied.converted.safetensors"] {
        run(file, safetensors(&[file]));
    }
    let alias = |key: &str| key.replace("fc2.weight", "fc1.weight");
    run(
        "tied, renamed",
        safetensors(&["tied.safetensors"]).map(|vb| vb.rename_f(alias)),
    );
}

fn half() {
    pickles(&["f16.pth", "bf16.pth"]);
    run("bf16.safetensors", safetensors(&["bf16.safetensors"]));
}

fn types() -> Result<()> {
    let vb = pth("types.pth")?;
    for key in ["int64", "int32", "bool"] {
        report(key, vb.get(3, key));
    }
    report("row", vb.get((4, 2), "embedding.weight")?.get(2));
    report("safetensors bool", safetensors(&["types.safetensors"])?.get(3, "bool"));
    let vb = safetensors(&["types.converted.safetensors"])?;
    for key in ["int32", "bool"] {
        report(&format!("converted {key}"), vb.get(3, key));
    }
    Ok(())
}

fn shards() -> Result<()> {
    let files =
        ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"];
    run("index", safetensors(&["model.safetensors.index.json"]));
    run("first shard", safetensors(&files[..1]));
    run("all shards", safetensors(&files));
    let files = [1, 2].map(|n| format!("pytorch_model-0000{n}-of-00002.bin"));
    // ANCHOR: shards
    let mut tensors = HashMap::new();
    for file in files {
        tensors.extend(candle_core::pickle::read_all(file)?);
    }
    let vb = VarBuilder::from_tensors(tensors, F32, &Device::Cpu);
    // ANCHOR_END: shards
    run("bin shards", Ok(vb));
    Ok(())
}

fn keys() -> Result<()> {
    // ANCHOR: keys
    let tensors = read_pth_tensor_info("sequential.pth", false, None)?;
    let keys: BTreeSet<_> = tensors.iter().map(|tensor| &tensor.name).collect();
    // ANCHOR_END: keys
    let weights: Vec<_> = keys.iter().filter(|key| key.ends_with("weight")).collect();
    println!("weights: {weights:?}");
    println!(
        "tensors in nested.pth: {}",
        read_pth_tensor_info("nested.pth", false, None)?.len()
    );
    Ok(())
}

fn prefix() -> Result<()> {
    pickles(&["parallel.pth", "compiled.pth"]);
    run("module", Ok(pth("parallel.pth")?.pp("module")));
    run("_orig_mod", Ok(pth("compiled.pth")?.pp("_orig_mod")));
    Ok(())
}

fn rename() -> Result<()> {
    pickles(&["sequential.pth"]);
    // ANCHOR: rename
    // From the name that the model asks for, to the key in the file.
    let vb =
        VarBuilder::from_pth("sequential.pth", F32, &Device::Cpu)?.rename_f(|name| {
            let layers =
                [("conv.", "0."), ("bn.", "1."), ("fc1.", "3."), ("fc2.", "5.")];
            layers
                .iter()
                .fold(name.into(), |name, (ours, theirs)| name.replace(ours, theirs))
        });
    // ANCHOR_END: rename
    run("renamed", Ok(vb));
    run(
        "pp, then rename_f",
        Ok(pth("parallel.pth")?.pp("module").rename_f(str::to_owned)),
    );
    run(
        "rename_f, then pp",
        Ok(pth("parallel.pth")?.rename_f(str::to_owned).pp("module")),
    );
    Ok(())
}

fn strict() -> Result<()> {
    pickles(&["parameters.pth"]);
    let bytes = std::fs::read("tied.safetensors")?;
    run("buffered", VarBuilder::from_buffered_safetensors(bytes, F32, CPU));
    for file in ["parameters.pth", "net.pth"] {
        // ANCHOR: strict
        // An empty VarMap makes each tensor that the model asks for, and keeps its name.
        let map = VarMap::new();
        Net::load(VarBuilder::from_varmap(&map, F32, &Device::Cpu))?;
        let wanted: BTreeSet<_> = map.data().lock().unwrap().keys().cloned().collect();
        let tensors = read_pth_tensor_info(file, false, None)?;
        let saved: BTreeSet<_> = tensors.into_iter().map(|info| info.name).collect();
        println!("{file} missing: {:?}", &wanted - &saved);
        println!("{file} unused: {:?}", &saved - &wanted);
        // ANCHOR_END: strict
    }
    Ok(())
}

fn parameters() -> Result<()> {
    println!("entries: {}", candle_core::pickle::read_all("keep_vars.pth")?.len());
    pickles(&["keep_vars.pth"]);
    Ok(())
}

/// Asks for three of the batch norms of candle's YOLOv8 example, by their names there.
fn yolo() {
    let output = |file| {
        let vb = safetensors(&[file])?;
        let mut x = Tensor::arange(0f32, 3., CPU)?.reshape((1, 3, 1, 1))?;
        for name in ["net.b1.0.bn", "fpn.n1.bottleneck.0.cv1.bn", "head.cv2.0.0.bn"] {
            x = x.apply_t(&candle_nn::batch_norm(3, 1e-5, vb.pp(name))?, false)?;
        }
        Ok(x)
    };
    report("as saved", output("yolo.safetensors"));
    report("renamed", output("yolo.renamed.safetensors"));
}
