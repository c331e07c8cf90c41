"""Prints one group of the operation table: `python ops_torch.py pointwise`."""

import importlib
import sys

importlib.import_module(f"ops.{sys.argv[1]}")
