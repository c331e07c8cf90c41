"""One small model, saved in each of the ways that people save theirs.

`python checkpoints.py save` writes the files that the Rust programs load.
"""

import argparse
import io
import json
import pickle
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file, save_model
from torch import nn

from checkpoint_files import are_current, filled, flattened
from checkpoints_convert import convert
from checkpoints_yolo import rename
from device import cpu_only

cpu_only()

FOLDER = Path(__file__).with_suffix("")
warnings.filterwarnings("ignore", ".*(torch.jit|TorchScript)")  # deprecated, but files remain


# ANCHOR: net
class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv = nn.Conv2d(2, 3, kernel_size=2)
        self.bn = nn.BatchNorm2d(3)
        self.fc1 = nn.Linear(3, 3)
        self.fc2 = nn.Linear(3, 3)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = self.bn(self.conv(x)).flatten(1)
        return self.fc2(self.fc1(x).tanh())
        # ANCHOR_END: net


def tied() -> Net:
    net = filled(Net())
    net.fc2.weight = net.fc1.weight
    return net


def mlp() -> nn.Module:
    layers = nn.Sequential(nn.Linear(3, 3), nn.Tanh(), nn.Linear(3, 3))
    return filled(nn.ModuleDict({"layers": layers}))


def uneven() -> nn.Module:
    """Only the first block has `ln0`, as in RWKV."""
    first = nn.ModuleDict({"ln0": nn.LayerNorm(3), "fc": nn.Linear(3, 3)})
    second = nn.ModuleDict({"fc": nn.Linear(3, 3)})
    return filled(nn.ModuleDict({"blocks": nn.ModuleList([first, second])}))


def yolo() -> nn.Module:
    """Three batch norms, each where Ultralytics' YOLOv8 has one."""
    first, neck, head = (nn.ModuleDict({"bn": nn.BatchNorm2d(3)}) for _ in range(3))
    layers = {
        "0": first,
        "12": nn.ModuleDict({"m": nn.ModuleList([nn.ModuleDict({"cv1": neck})])}),
        "22": nn.ModuleDict({"cv2": nn.ModuleList([nn.ModuleList([head])])}),
    }
    return filled(nn.ModuleDict({"model": nn.ModuleDict(layers)}))


def other_types() -> dict[str, torch.Tensor]:
    return {
        "embedding.weight": (torch.arange(8).view(4, 2) / 3).bfloat16(),
        "int64": torch.tensor([1, 2, 3]),
        "int32": torch.tensor([4, 5, 6], dtype=torch.int32),
        "bool": torch.tensor([True, False, True]),
    }


def write_script(net: Net, path: Path) -> None:
    """Without the debug entries, which name the folders of the machine that wrote them."""
    buffer = io.BytesIO()
    torch.jit.save(torch.jit.script(net), buffer)
    with zipfile.ZipFile(buffer) as whole, zipfile.ZipFile(path, "w") as kept:
        for name in whole.namelist():
            if not name.endswith(".debug_pkl"):
                kept.writestr(zipfile.ZipInfo(name), whole.read(name))


def write_shards(state: dict[str, torch.Tensor], folder: Path) -> None:
    shard = {key: f"model-0000{1 + key.startswith('fc')}-of-00002.safetensors" for key in state}
    for name in set(shard.values()):
        part = {key: state[key] for key in state if shard[key] == name}
        save_file(part, folder / name)
        torch.save(part, (folder / f"pytorch_{name}").with_suffix(".bin"))
    index = json.dumps({"weight_map": shard}, indent=2)
    (folder / "model.safetensors.index.json").write_text(index + "\n")


def write(folder: Path) -> None:
    net = filled(Net())
    state = net.state_dict()
    optimizer = torch.optim.Adam(net.parameters(), lr=0)  # gains a state, and moves no weight
    for parameter in net.parameters():
        parameter.grad = torch.ones_like(parameter)
    optimizer.step()
    optimizer.zero_grad()
    training = {"optimizer": optimizer.state_dict(), "epoch": 3}
    weight = state["fc1.weight"]
    layers = nn.Sequential(net.conv, net.bn, nn.Flatten(), net.fc1, nn.Tanh(), net.fc2)
    for name, saved in {
        "net.pth": state,
        "net.bin": state,
        "nested.pth": {"model": state} | training,
        "nested.ckpt": {"state_dict": state} | training,
        "extras.pth": {"model": state, "args": argparse.Namespace(lr=0.1), "best": np.float64(0.9)},
        "module.pth": net,
        "parallel.pth": nn.DataParallel(net).state_dict(),
        "compiled.pth": torch.compile(net, backend="eager").state_dict(),
        "channels_last.pth": filled(Net()).to(memory_format=torch.channels_last).state_dict(),
        "transposed.pth": state | {"fc1.weight": weight.T.contiguous().T},
        "sliced.pth": state | {"fc1.weight": torch.cat([-weight, weight], dim=1)[:, 3:]},
        "flat.pth": flattened(state),
        "tied.pth": tied().state_dict(),
        "f16.pth": filled(Net()).half().state_dict(),
        "bf16.pth": filled(Net()).bfloat16().state_dict(),
        "types.pth": other_types(),
        "parameters.pth": dict(net.named_parameters()),
        "keep_vars.pth": net.state_dict(keep_vars=True),
        "ema.pth": {"model": None, "ema": state},
        "uneven.pth": uneven().state_dict(),
        "sequential.pth": layers.state_dict(),
        "mlp.pth": mlp().state_dict(),
        "mlp-00002-of-00002.bin": {"layers.2.weight": mlp().state_dict()["layers.2.weight"]},
    }.items():
        torch.save(saved, folder / name)
    torch.save(state, folder / "legacy.pth", _use_new_zipfile_serialization=False)
    write_script(net, folder / "script.pt")
    save_file(state, folder / "net.safetensors")
    save_file(filled(Net()).bfloat16().state_dict(), folder / "bf16.safetensors")
    save_file(mlp().state_dict(), folder / "mlp.safetensors")
    save_file(other_types(), folder / "types.safetensors")
    save_model(tied(), str(folder / "tied.safetensors"))
    save_file(yolo().state_dict(), folder / "yolo.safetensors")
    rename(folder / "yolo.safetensors", folder / "yolo.renamed.safetensors")
    write_shards(state, folder)
    arrays = {key: tensor.numpy() for key, tensor in state.items()}
    np.savez(folder / "net.npz", **arrays)
    np.savez_compressed(folder / "compressed.npz", **arrays)
    for suffix in ("pth", "safetensors"):  # a download that stopped early
        (folder / f"cut.{suffix}").write_bytes((folder / f"net.{suffix}").read_bytes()[:800])
    # The hash is cut short, or a Git host would look for the object that it names.
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 4096\n"
    (folder / "pointer.bin").write_text(pointer)
    for name in ("tied", "types"):
        convert(folder / f"{name}.pth", folder / f"{name}.converted.safetensors")


# ANCHOR: kind
def kind(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(24)
    if start.startswith(b"PK\x03\x04"):
        if not zipfile.is_zipfile(path):
            return "zip archive, cut short"
        names = zipfile.ZipFile(path).namelist()
        if names[0].endswith(".npy"):
            return "NumPy"
        script = any(name.endswith("/constants.pkl") for name in names)
        return "TorchScript" if script else "torch.save"
    if start[8:9] == b"{":
        return "safetensors"
    if start.startswith(b"\x80"):
        return "torch.save, old format"
    if start.startswith(b"version https://git-lfs"):
        return "Git LFS pointer"
    return "unknown"
    # ANCHOR_END: kind


def fails(call: Callable[[], None]) -> bool:
    try:
        call()
    except (AttributeError, RuntimeError, pickle.UnpicklingError):
        return True
    return False


def show(key: str, tensor: torch.Tensor) -> None:
    numbers = ", ".join(f"{number:.4f}" for number in tensor.flatten().tolist())
    print(f"{key}: [{numbers}]")


if sys.argv[1] == "save":
    FOLDER.mkdir(exist_ok=True)
    write(FOLDER)

elif sys.argv[1] == "files":
    print("files are current:", are_current(FOLDER, write))
    state = torch.load(FOLDER / "flat.pth")
    print("flat offset:", state["fc2.weight"].storage_offset())

elif sys.argv[1] == "answer":
    x = torch.arange(8.0).view(1, 2, 2, 2) / 4
    show("net", filled(Net())(x))
    show("tied", tied()(x))
    show("mlp", mlp()["layers"](torch.ones(1, 3)))
    show("row", other_types()["embedding.weight"][2])

elif sys.argv[1] == "others":
    x = torch.arange(3.0).view(1, 3)
    first, second = uneven()["blocks"]
    show("uneven", second["fc"](first["fc"](first["ln0"](x))))
    x = x.view(1, 3, 1, 1)
    for layer in yolo().modules():
        if isinstance(layer, nn.BatchNorm2d):
            x = layer(x)
    show("yolo", x)
    state = torch.load(FOLDER / "keep_vars.pth")
    print("parameters:", sum(isinstance(tensor, nn.Parameter) for tensor in state.values()))
    print("entries:", len(state))

elif sys.argv[1] == "activation":
    for activation in (nn.Tanh(), nn.ReLU()):
        model = filled(nn.Sequential(nn.Linear(3, 3), activation, nn.Linear(3, 3)))
        buffer = io.BytesIO()
        torch.save(model.state_dict(), buffer)
        name = type(activation).__name__
        show(name, model(torch.ones(1, 3)))
        # The id that PyTorch gives to each save is no part of the contents.
        with zipfile.ZipFile(buffer) as archive:
            entries = [entry for entry in archive.infolist() if "/data" in entry.filename]
        print(f"{name} checksums:", [entry.CRC for entry in entries])

elif sys.argv[1] == "kind":
    for name in "net.safetensors net.bin legacy.pth script.pt net.npz cut.pth pointer.bin".split():
        print(f"{name}:", kind(FOLDER / name))
    print("keys of nested.pth:", list(torch.load(FOLDER / "nested.pth")))

elif sys.argv[1] == "convert":
    same = []
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder) / "converted.safetensors"
        for name in """legacy.pth nested.pth nested.ckpt module.pth script.pt parallel.pth
            compiled.pth channels_last.pth transposed.pth sliced.pth flat.pth f16.pth
            bf16.pth extras.pth ema.pth net.npz compressed.npz""".split():
            trusted = name in ("module.pth", "script.pt", "extras.pth")
            convert(FOLDER / name, target, trusted)
            if target.read_bytes() == (FOLDER / "net.safetensors").read_bytes():
                same.append(name)
    print("same as net.safetensors:", " ".join(same))

elif sys.argv[1] == "limits":
    state = torch.load(FOLDER / "net.pth")
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder) / "source.pth", Path(folder) / "converted.safetensors"
        for name in ("module.pth", "script.pt", "extras.pth"):
            print(f"{name} needs trust:", fails(partial(convert, FOLDER / name, target)))
        torch.save({"model_state_dict": state, "epoch": 3}, source)
        print("fails on another key:", fails(partial(convert, source, target)))
        torch.save({"model": {"x": torch.zeros(1)}, "ema": {"x": torch.ones(1)}}, source)
        convert(source, target)
        print("of model and ema, takes:", "ema" if load_file(target)["x"].item() else "model")
        torch.save({"x": torch.ones(1, dtype=torch.float64)}, source)
        convert(source, target)
        print("float64 becomes:", load_file(target)["x"].dtype)

elif sys.argv[1] == "contents":
    for name in ("net.pth", "legacy.pth"):
        print(f"{name} is a zip archive:", zipfile.is_zipfile(FOLDER / name))
    print("pointer:", (FOLDER / "pointer.bin").read_text().splitlines()[0])
    for name in ("parallel.pth", "compiled.pth"):
        prefixes = {key.partition(".")[0] for key in torch.load(FOLDER / name)}
        print(f"{name} prefixes:", *sorted(prefixes))
    for name, keys in {
        "tied.pth": torch.load(FOLDER / "tied.pth"),
        "tied.safetensors": load_file(FOLDER / "tied.safetensors"),
    }.items():
        print(f"{name}:", *sorted({"fc1.weight", "fc2.weight"} & keys.keys()))
    print("strides:", list(torch.load(FOLDER / "channels_last.pth")["conv.weight"].stride()))
    print("yolo:", min(load_file(FOLDER / "yolo.safetensors")))
    net = Net().eval()
    net.load_state_dict(torch.load(FOLDER / "parameters.pth"), strict=False)
    show("initial statistics", net(torch.arange(8.0).view(1, 2, 2, 2) / 4))

elif sys.argv[1] == "strict":
    try:
        Net().load_state_dict(torch.load(FOLDER / "net.pth") | {"extra": torch.ones(1)})
    except RuntimeError as error:
        print("load error:", *str(error).split())

else:
    sys.exit(f"no case named {sys.argv[1]}")
