"""MiniLM in each library and build, timed in turns by one run, as ratios to PyTorch."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import torch
import torch.nn.functional as F
from platformdirs import user_cache_path
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from device import cpu_only

cpu_only()

logging.disable_progress_bar()
logging.set_verbosity_error()
folder = Path(os.environ["ASRUN_DOWNLOADS"], "sentence-transformers/all-MiniLM-L6-v2")
sentences = ["A cat sleeps on the warm roof of a parked car.", "The kitten naps."] * 4
bert = AutoModel.from_pretrained(folder)
batch = AutoTokenizer.from_pretrained(folder)(sentences, padding=True, return_tensors="pt")

# For two seconds, the time of each batch and the first number of its embeddings.
Passes = Iterator[tuple[float, float]]


def pytorch(threads: int) -> Passes:
    torch.set_num_threads(threads)
    mask, begun = batch["attention_mask"].unsqueeze(2), time.perf_counter()
    while (start := time.perf_counter()) - begun < 2:
        with torch.inference_mode():
            hidden = bert(**batch).last_hidden_state
            first = F.normalize((hidden * mask).sum(1) / mask.sum(1))[0, 0].item()
        yield time.perf_counter() - start, first


def rust(program: Path, threads: int, case: str = "") -> Passes:
    env = os.environ | {"RAYON_NUM_THREADS": str(threads), "CANDLE_NUM_THREADS": str(threads)}
    for line in subprocess.check_output([program, case], env=env, text=True).splitlines():
        seconds, first = line.split()
        yield float(seconds), float(first)


def build(library: str, profile: str, into: str, avx2: bool = False) -> Path:
    # The folder that asrun builds into. Other flags would make it compile everything again.
    target = user_cache_path("asrun") / "target" / ("speed-avx2" if avx2 else "")
    flags = {"RUSTFLAGS": "-C target-feature=+avx2,+fma"} if avx2 else {}
    name = f"speed_{library}"
    cargo = ["cargo", "build", "--quiet", "--locked", "--profile", profile, "--bin", name]
    env = os.environ | flags | {"CARGO_TARGET_DIR": str(target)}
    subprocess.run(cargo, cwd=f"../crates/ports-{library}", env=env, check=True)
    built = target / ("debug" if profile == "dev" else profile) / name
    return Path(shutil.copy(built, f"{into}/{name}-{profile}-{avx2}"))


with tempfile.TemporaryDirectory() as scratch:
    candle, burn = build("candle", "release", scratch), build("burn", "release", scratch)
    runs: dict[str, Callable[[], Passes]] = {
        "PyTorch": partial(pytorch, 2),
        "PyTorch, one thread": partial(pytorch, 1),
        "candle": partial(rust, candle, 2),
        "candle, one thread": partial(rust, candle, 1),
        "candle, debug": partial(rust, build("candle", "dev", scratch), 2),
        "candle, AVX2": partial(rust, build("candle", "release", scratch, avx2=True), 2),
        "candle, padded": partial(rust, candle, 2, "padded"),
        "burn": partial(rust, burn, 2),
        "burn, one thread": partial(rust, burn, 1),
        "burn, debug": partial(rust, build("burn", "dev", scratch), 2),
        "burn, AVX2": partial(rust, build("burn", "release", scratch, avx2=True), 2),
    }
    passes: dict[str, list[tuple[float, float]]] = {name: [] for name in runs}
    for _ in range(3):  # in turns, so that a busy moment does not fall on one program alone
        for name, run in runs.items():
            passes[name] += run()

best = {name: min(seconds for seconds, _ in found) for name, found in passes.items()}
firsts = [first for found in passes.values() for _, first in found]
print("batch:", list(batch["input_ids"].shape))
print("same result:", all(abs(first - firsts[0]) < 1e-5 for first in firsts))
print("PyTorch's instructions:", torch.backends.cpu.get_cpu_capability())
print(f"PyTorch's ms: {best['PyTorch'] * 1000:.0f}")
for name, seconds in list(best.items())[1:]:
    print(f"{name}: {seconds / best['PyTorch']:.2f}")
