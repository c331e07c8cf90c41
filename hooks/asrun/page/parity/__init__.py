"""Programs side by side: keyed lines -> sides -> rows with verdicts -> a table, and JSON."""

from asrun.page.parity.directive import parity, support, verdict

__all__ = ["parity", "support", "verdict"]
