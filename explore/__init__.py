"""Searches for inputs on which candle or burn differs from PyTorch: `make explore`."""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "experiments"))  # the table's rows in PyTorch
