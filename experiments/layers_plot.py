"""Draws the errors that the other programs of this experiment recorded."""

from pathlib import Path

import matplotlib.pyplot as plt

from device import cpu_only

cpu_only()

RECORDS = Path(__file__).parent / "records" / "layers"
LINES = {
    "candle/swapped.cpu.release": ("query and key swapped", "#c04a00", "o-"),
    "candle/gelu.cpu.release": ("tanh gelu", "#0060a8", "s--"),
    "burn/epsilon.cpu.debug": ("epsilon", "#7a3e9d", "^:"),
    "candle/right.cpu.release": ("no fault", "black", ".-"),
}

_, axes = plt.subplots(figsize=(4.6, 4.4), num="errors", layout="constrained")
for record, (label, color, style) in LINES.items():
    output = (RECORDS / f"{record}.txt").read_text().partition("\n---\n")[2]
    names, errors = zip(*(line.split(": ") for line in output.splitlines()), strict=True)
    names = [name.removeprefix("encoder.layer.") for name in names]
    axes.semilogy(names, list(map(float, errors)), style, color=color, label=label, markersize=5)
axes.set(ylabel="largest difference from PyTorch", ylim=(5e-7, 1e3))
axes.tick_params("x", rotation=90)
axes.legend(loc="upper left", frameon=False, ncols=2, columnspacing=1)
axes.spines[["top", "right"]].set_visible(False)
