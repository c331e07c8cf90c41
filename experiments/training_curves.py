"""Compares and draws the losses that the other programs of this experiment recorded."""

import math
from pathlib import Path

import matplotlib.pyplot as plt

from device import cpu_only

cpu_only()

RECORDS = Path(__file__).parent / "records" / "training"
CASES = {
    "candle": ["careful", "naive", "layer_norm", "gelu", "bce"],
    "burn": ["careful", "naive", "bce", "adamw", "sigmoid", "sigmoid_twice"],
}


def losses(record: str) -> list[float]:
    lines = (RECORDS / record).read_text().splitlines()
    (line,) = (line for line in lines if line.startswith("loss: "))
    return [float(number) for number in line.removeprefix("loss: ").strip("[]").split(",")]


reference = losses("torch/run.cpu.txt")
for library, cases in CASES.items():
    for case in cases:
        port = losses(f"{library}/{case}.cpu.debug.txt")
        gaps = [abs(ours - theirs) for ours, theirs in zip(port, reference, strict=True)]
        # Python's `max` can pass over a NaN.
        print(f"{library} {case}:", "NaN" if math.isnan(sum(gaps)) else f"{max(gaps):.6f}")

# Narrow and tall, so that a phone shows the text at nearly its full size.
_, panels = plt.subplots(2, sharex=True, figsize=(4.4, 4.8), num="loss", layout="constrained")
for panel, library in zip(panels, CASES, strict=True):
    careful, naive = (losses(f"{library}/{case}.cpu.debug.txt") for case in ("careful", "naive"))
    panel.plot(reference, color="black", linewidth=1.2, label="PyTorch")
    panel.plot(careful, "o", color="#0060a8", fillstyle="none", markevery=3, label="careful")
    if all(map(math.isnan, naive)):
        # A NaN has no height, so it gets a row of crosses above the curves.
        panel.plot([0.85] * len(naive), "x", color="#c04a00", markevery=3, label="naive: NaN")
    else:
        panel.plot(naive, "--", color="#c04a00", label="naive")
    panel.set(title=library, ylabel="loss", ylim=(0, 0.9))
    panel.legend(loc="lower left", frameon=False)
    panel.spines[["top", "right"]].set_visible(False)
panels[-1].set_xlabel("step")
