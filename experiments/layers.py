"""What each layer of all-MiniLM-L6-v2 gives for one sentence.

`python layers.py save` writes the file that the Rust programs compare with.
"""

import os
import re
import sys
from pathlib import Path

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
def probe(model: nn.Module, x: Tensor, names: str) -> dict[str, Tensor]:
    """The input, and the output of each module whose name matches."""
    seen, hooks = {"input": x}, []
    for name, module in model.named_modules():

        def keep(_module: nn.Module, _args: object, output: object, name: str = name) -> None:
            first = output[0] if isinstance(output, tuple) else output
            # A copy, since a later layer may work in place.
            seen[name] = first.clone(memory_format=torch.contiguous_format)

        if re.fullmatch(names, name):
            hooks.append(module.register_forward_hook(keep))
    with torch.no_grad():
        model.eval()(x)
    for hook in hooks:
        hook.remove()
    return seen
    # ANCHOR_END: probe


bert = AutoModel.from_pretrained(folder)
ids = AutoTokenizer.from_pretrained(folder)("The kitten naps.", return_tensors="pt")["input_ids"]
# ANCHOR: run
seen = probe(bert, ids, r"embeddings|encoder\.layer\.\d+(\.attention)?")
if sys.argv[1:] == ["save"]:
    save_file(seen, "layers.safetensors")
# ANCHOR_END: run

saved = load_file("layers.safetensors")
print("tensors:", len(seen))
same = saved.keys() == seen.keys() and all(saved[k].allclose(seen[k], 0, 2e-5) for k in seen)
print("file is current:", same)
