"""What PyTorch's pools give with padding, for the input of `resnet_padding.rs`."""

import torch
import torch.nn.functional as F

from device import cpu_only

cpu_only()

x = -(torch.arange(20.0) * 7 % 11 + 1).view(1, 1, 5, 4)
for name, pool in {"max": F.max_pool2d, "average": F.avg_pool2d}.items():
    print(f"{name}:", pool(x, 3, stride=2, padding=1).flatten().double().round(decimals=4).tolist())
