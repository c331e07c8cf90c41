"""For scripts that take no device."""

import os
import sys


def cpu_only() -> None:
    """Stops on another device, whose name the CPU's result would then bear."""
    if (device := os.environ.get("ASRUN_DEVICE", "cpu")) != "cpu":
        sys.exit(f"this runs on the CPU only, not on {device}")
