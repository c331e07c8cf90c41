"""What each layer of all-MiniLM-L6-v2 gives for a padded batch.

`python layers.py save` writes the file that the Rust programs compare with.
"""

import os
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from device import cpu_only

cpu_only()

logging.disable_progress_bar()
logging.set_verbosity_error()
folder = Path(os.environ["ASRUN_DOWNLOADS"], "sentence-transformers/all-MiniLM-L6-v2")


# ANCHOR: probe
def probe(model: nn.Module, names: str, **inputs: Tensor) -> dict[str, Tensor]:
    """The inputs, and the output of each module whose name matches."""
    seen, hooks, calls = dict(inputs), [], Counter[str]()
    for name, module in model.named_modules():

        def keep(_: object, __: object, output: Any, name: str = name) -> None:
            first = output if isinstance(output, Tensor) else output[0]
            calls[name] += 1
            key = name if calls[name] == 1 else f"{name}#{calls[name]}"
            # A copy, since a later layer may work in place.
            seen[key] = first.clone(memory_format=torch.contiguous_format)

        if re.fullmatch(names, name):
            hooks.append(module.register_forward_hook(keep))
    with torch.no_grad():
        model.eval()(**inputs)
    for hook in hooks:
        hook.remove()
    return seen
    # ANCHOR_END: probe


bert = AutoModel.from_pretrained(folder)
tokenizer = AutoTokenizer.from_pretrained(folder)
# ANCHOR: run
batch = tokenizer(["The kitten naps.", "Hello"], padding=True, return_tensors="pt")
seen = probe(bert, r"embeddings|encoder\.layer\.\d+(\.attention)?", **batch)
if sys.argv[1:] == ["save"]:
    save_file(seen, "layers.safetensors")
# ANCHOR_END: run

saved = load_file("layers.safetensors")
print("tensors:", len(seen))
same = saved.keys() == seen.keys() and all(saved[k].allclose(seen[k], 0, 1e-4) for k in seen)
print("file is current:", same)

relu = nn.ReLU()
twice = probe(nn.Sequential(relu, nn.Tanh(), relu), "0", input=torch.ones(1))
print("called twice:", {name: round(tensor.item(), 2) for name, tensor in twice.items()})
whole = probe(bert, "encoder", **batch)["encoder"]
print("first of several outputs:", whole.equal(seen["encoder.layer.5"]))
