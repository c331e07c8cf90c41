import re
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file


def convert(source: Path, target: Path, trusted: bool = False) -> None:
    if source.suffix == ".npz":
        saved = {key: torch.tensor(array) for key, array in np.load(source).items()}
    else:
        saved = torch.load(source, map_location="cpu", weights_only=not trusted)
    for key in ("model", "ema", "state_dict"):
        if isinstance(saved, dict) and saved.get(key) is not None:
            saved = saved[key]
    if isinstance(saved, torch.nn.Module):
        saved = saved.state_dict()
    tensors = {}
    for key, tensor in saved.items():
        if tensor.is_floating_point():
            tensor = tensor.float()
        elif tensor.dtype == torch.bool:
            tensor = tensor.to(torch.uint8)  # candle has no bool
        name = re.sub(r"^(module\.|_orig_mod\.)+", "", key)
        # The copy has a storage of its own, in row order.
        tensors[name] = tensor.clone(memory_format=torch.contiguous_format)
    save_file(tensors, target)
