"""The logits of timm's resnet18.a1_in1k for one picture."""

import json
import os
from pathlib import Path

import timm
import torch

from device import cpu_only

cpu_only()

folder = Path(os.environ["ASRUN_DOWNLOADS"], "timm/resnet18.a1_in1k")
config = json.loads((folder / "config.json").read_text())["pretrained_cfg"]

# Coloured rings, as an image decoder gives them: height by width by channel, in bytes.
y, x = torch.meshgrid(torch.arange(224), torch.arange(224), indexing="ij")
square = (y - 100) ** 2 + (x - 120) ** 2
pixels = (torch.stack([square // 8, square // 12, x + y], -1) % 256).to(torch.uint8)

# ANCHOR: run
resnet = timm.create_model("resnet18", checkpoint_path=folder / "model.safetensors").eval()
image = (pixels / 255 - torch.tensor(config["mean"])) / torch.tensor(config["std"])
with torch.no_grad():
    logits = resnet(image.permute(2, 0, 1).unsqueeze(0))[0]
print("class:", logits.argmax().item())
# ANCHOR_END: run

print(f"span: {logits.max() - logits.min():.1f}")
print("logits:", logits.double().round(decimals=6).tolist())
