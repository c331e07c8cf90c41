"""MiniLM in each library and build, timed in turns by one run, as ratios to PyTorch."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from platformdirs import user_cache_path

from device import cpu_only
from speed_torch import encoded

cpu_only()

# With these, asrun holds PyTorch to kernels that every processor has, which are far slower.
HELD = ("MKL_CBWR", "ATEN_CPU_CAPABILITY", "ONEDNN_MAX_CPU_ISA")
THREADS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS", "CANDLE_NUM_THREADS")


def run(command: list[str], threads: int) -> Iterator[tuple[float, float]]:
    """For two seconds, the time of each batch and the first number of its embeddings."""
    env = {name: value for name, value in os.environ.items() if name not in HELD}
    env |= dict.fromkeys(THREADS, str(threads))
    for line in subprocess.check_output(command, env=env, text=True).splitlines():
        seconds, first = line.split()
        yield float(seconds), float(first)


def build(library: str, profile: str, into: str, avx2: bool = False) -> list[str]:
    # The folder that asrun builds into. Other flags would make it compile everything again.
    target = user_cache_path("asrun") / "target" / ("speed-avx2" if avx2 else "")
    flags = {"RUSTFLAGS": "-C target-feature=+avx2,+fma"} if avx2 else {}
    name = f"speed_{library}"
    cargo = ["cargo", "build", "--quiet", "--locked", "--profile", profile, "--bin", name]
    env = os.environ | flags | {"CARGO_TARGET_DIR": str(target)}
    subprocess.run(cargo, cwd=f"../crates/ports-{library}", env=env, check=True)
    built = target / ("debug" if profile == "dev" else profile) / name
    return [str(shutil.copy(built, f"{into}/{name}-{profile}-{avx2}"))]


with tempfile.TemporaryDirectory() as scratch:
    # Without -P, Python lists this folder, and any new file in it would make the record stale.
    pytorch = [sys.executable, "-P", "speed_torch.py"]
    candle, burn = build("candle", "release", scratch), build("burn", "release", scratch)
    runs = {
        "PyTorch": (pytorch, 2),
        "PyTorch, one thread": (pytorch, 1),
        "candle": (candle, 2),
        "candle, one thread": (candle, 1),
        "candle, debug": (build("candle", "dev", scratch), 2),
        "candle, AVX2": (build("candle", "release", scratch, avx2=True), 2),
        "candle, padded": ([*candle, "padded"], 2),
        "burn": (burn, 2),
        "burn, one thread": (burn, 1),
        "burn, debug": (build("burn", "dev", scratch), 2),
        "burn, AVX2": (build("burn", "release", scratch, avx2=True), 2),
    }
    passes: dict[str, list[tuple[float, float]]] = {name: [] for name in runs}
    for _ in range(3):  # in turns, so that a busy moment does not fall on one program alone
        for name, (command, threads) in runs.items():
            passes[name] += run(command, threads)

best = {name: min(seconds for seconds, _ in found) for name, found in passes.items()}
firsts = [first for found in passes.values() for _, first in found]
print("batch:", list(encoded()["input_ids"].shape))
print("same result:", all(abs(first - firsts[0]) < 1e-5 for first in firsts))
print(f"PyTorch's ms: {best['PyTorch'] * 1000:.0f}")
for name, seconds in list(best.items())[1:]:
    print(f"{name}: {seconds / best['PyTorch']:.2f}")
