"""Makes the small checkpoints of `checkpoints.py` and `recurrent.py`, and checks them."""

import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import nn

State = dict[str, torch.Tensor]
Model = TypeVar("Model", bound=nn.Module)


def filled(model: Model) -> Model:
    """Sixteenths, which f16 and bf16 hold exactly, in another order for each tensor."""
    for number, (key, tensor) in enumerate(model.state_dict().items()):
        steps = torch.arange(tensor.numel()).view(tensor.shape)
        sixteenths = ((steps * (number % 7 + 2) + number * 5) % 23 - 10) / 16
        tensor.copy_(sixteenths.abs() + 0.25 if key.endswith("running_var") else sixteenths)
    return model.eval()


def flattened(state: State) -> State:
    """The floats become views into one storage, as cuDNN keeps an LSTM's weights."""
    floats = {key: tensor for key, tensor in state.items() if tensor.is_floating_point()}
    storage = torch.cat([tensor.flatten() for tensor in floats.values()])
    parts = storage.split([tensor.numel() for tensor in floats.values()])
    return state | {key: part.view_as(state[key]) for key, part in zip(floats, parts, strict=True)}


def describe(saved: object) -> object:
    if isinstance(saved, nn.Module):
        return type(saved).__name__, describe(saved.state_dict())
    if isinstance(saved, dict):
        return {key: describe(item) for key, item in saved.items()}
    if isinstance(saved, torch.Tensor):
        layout = saved.stride(), saved.storage_offset(), saved.untyped_storage().nbytes()
        return type(saved), saved.dtype, layout, saved.tolist()
    return saved


def contents(path: Path) -> object:
    """A pickle's bytes can hold memory addresses, so what it loads as is compared instead."""
    data = path.read_bytes()
    if path.suffix == ".npz":
        return describe({key: torch.tensor(array) for key, array in np.load(path).items()})
    if path.stem == "cut" or not data.startswith((b"PK", b"\x80\x02")):
        return data
    with warnings.catch_warnings(action="ignore"):  # that TorchScript is deprecated
        return data[:2], describe(torch.load(path, weights_only=False))


def are_current(folder: Path, write: Callable[[Path], None]) -> bool:
    with tempfile.TemporaryDirectory() as fresh:
        write(Path(fresh))
        wanted = {path.name: contents(path) for path in Path(fresh).iterdir()}
    return wanted == {path.name: contents(path) for path in folder.iterdir()}
