"""Characters that matplotlib drew as boxes. It only warns, and a page would not show that."""

import re

from asrun.base.errors import EvidenceError
from asrun.model import Cell
from asrun.model.fences.cell import FenceCell

# In plain text, and in text that holds a formula. The driver of fences knows these words too.
_MISSING = re.compile(
    r"Warning: Glyph (\d{1,6}) .*missing from "
    r"|does not have a glyph for .* \[U\+([0-9a-f]{1,5})\], substituting"
)


def require_glyphs(cell: Cell, output: str) -> None:
    if not (found := list(_MISSING.finditer(output))):
        return
    codes = dict.fromkeys(int(each[1]) if each[1] else int(each[2], 16) for each in found)
    place = (
        cell.reached(output[: found[0].start()]) if isinstance(cell, FenceCell) else cell.place()
    )
    raise EvidenceError(
        f"{cell.name}: matplotlib's font lacks {''.join(map(chr, codes))[:40]!r}, so the figure "
        "would show boxes. Commit a font file that has these characters, load it with "
        'font_manager.fontManager.addfont(PATH), and name it in rcParams["font.family"].',
        place,
    )
