from pathlib import Path

from safetensors.torch import load_file, save_file

# Ultralytics numbers its layers. Those with no weights are absent here.
BACKBONE = "b1.0 b1.1 b2.0 b2.1 b2.2 b3.0 b3.1 b4.0 b4.1 b5.0".split()
NECK = [12, 15, 16, 18, 19, 21]
NAMES = {number: f"net.{name}" for number, name in enumerate(BACKBONE)}
NAMES |= {number: f"fpn.n{n}" for n, number in enumerate(NECK, start=1)}
NAMES[22] = "head"


def rename(source: Path, target: Path) -> None:
    tensors = {}
    for key, tensor in load_file(source).items():
        _, number, rest = key.split(".", 2)
        name = f"{NAMES[int(number)]}.{rest}"
        tensors[name.replace(".m.", ".bottleneck.")] = tensor
    save_file(tensors, target)
