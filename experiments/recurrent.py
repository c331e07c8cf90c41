"""Layers whose weights PyTorch fuses: LSTM, GRU and attention.

`python recurrent.py save` writes the files that the Rust programs load.
"""

import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from checkpoint_files import are_current, describe, filled, flattened
from device import cpu_only

cpu_only()

FOLDER = Path(__file__).with_suffix("")


def encoder(norm_first: bool) -> nn.Module:
    # ANCHOR: encoder
    layer = nn.TransformerEncoderLayer(4, 2, 8, batch_first=True, norm_first=norm_first)
    model = nn.TransformerEncoder(layer, num_layers=2, enable_nested_tensor=False)
    # ANCHOR_END: encoder
    return filled(model)


# ANCHOR: tagger
class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.rnn = nn.LSTM(4, 2, num_layers=2, bidirectional=True, batch_first=True)
        self.fc = nn.Linear(4, 3)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.fc(self.rnn(x)[0])
        # ANCHOR_END: tagger


lstm = filled(nn.LSTM(4, 2, batch_first=True))
gru = filled(nn.GRU(4, 2, batch_first=True))
deep_gru = filled(nn.GRU(4, 2, num_layers=2, bidirectional=True, batch_first=True))
attention = filled(nn.MultiheadAttention(4, 2, batch_first=True))
tagger = filled(Tagger())
x = (torch.arange(24) * 7 % 11 - 5).view(2, 3, 4) / 4


def write(folder: Path) -> None:
    for name, layer in {"lstm": lstm, "gru": gru, "attention": attention}.items():
        torch.save(layer.state_dict(), folder / f"{name}.pth")
    torch.save(filled(nn.LSTM(4, 2, proj_size=1)).state_dict(), folder / "projected.pth")
    torch.save(nn.BatchNorm1d(4).state_dict(), folder / "norm.pth")
    torch.save(deep_gru.state_dict(prefix="rnn."), folder / "deep_gru.pth")
    save_file(encoder(False).state_dict(), folder / "encoder.safetensors")
    torch.save(flattened(tagger.state_dict()), folder / "tagger.pth")


def show(key: str, tensor: torch.Tensor) -> None:
    numbers = ", ".join(f"{number:.6f}" for number in tensor.flatten().tolist())
    print(f"{key}: [{numbers}]")


if sys.argv[1] == "save":
    FOLDER.mkdir(exist_ok=True)
    write(FOLDER)

elif sys.argv[1] == "files":
    print("files are current:", are_current(FOLDER, write))
    print("tagger offset:", torch.load(FOLDER / "tagger.pth")["rnn.weight_hh_l0"].storage_offset())

elif sys.argv[1] == "keys":
    for key, tensor in lstm.state_dict().items():
        print(f"{key}:", list(tensor.shape))

elif sys.argv[1] == "layout":
    default = filled(nn.LSTM(4, 2))
    show("steps first", default(x.transpose(0, 1))[0].transpose(0, 1))
    print("same state dict:", describe(default.state_dict()) == describe(lstm.state_dict()))

elif sys.argv[1] == "fused":
    print("in_proj_weight:", list(attention.state_dict()["in_proj_weight"].shape))

elif sys.argv[1] == "answer":
    show("lstm", lstm(x)[0])
    show("gru", gru(x)[0])
    show("deep gru", deep_gru(x)[0])
    show("lstm, default layout", filled(nn.LSTM(4, 2))(x)[0])
    show("gru, default layout", filled(nn.GRU(4, 2))(x)[0])
    hidden, cell = torch.ones(1, 2, 2), torch.zeros(1, 2, 2)
    show("lstm with a state", lstm(x, (hidden, cell))[0])
    show("tagger", tagger(x))
    packed = pack_padded_sequence(x, [3, 2], batch_first=True)
    states, _ = pad_packed_sequence(tagger.rnn(packed)[0], batch_first=True)
    show("packed", tagger.fc(states)[1, :2])
    show("attention", attention(x, x, x)[0])
    show("encoder", encoder(False)(x))
    show("encoder, norm first", encoder(True)(x))

else:
    sys.exit(f"no case named {sys.argv[1]}")
