"""What the normalizer needs to know of a cell."""

from collections.abc import Mapping

from asrun.base.errors import EvidenceError
from asrun.base.files import Place, read_toml
from asrun.kinds import kind_of
from asrun.model import Cell, Site
from asrun.run.normalize import normalize
from asrun.run.normalize.masks import MaskError


def without_noise(site: Site, cell: Cell, text: str, places: Mapping[str, str]) -> str:
    kind = kind_of(site, cell)
    inline = kind.inline(cell)
    source = inline.text if inline else kind.source(cell).read_text("utf-8", errors="replace")
    seconds = cell.settings.timeout or site.config.limits.timeout
    try:
        return normalize(text, places, cell.settings.mask, source=source, seconds=seconds)
    except MaskError as error:
        raise EvidenceError(f"{cell.name}: {error.cause}", _place_of_masks(cell)) from None


def _place_of_masks(cell: Cell) -> Place:
    own = read_toml(cell.manifest).get(cell.program, {}).get("cases", {}).get(cell.case, {})
    return cell.place("cases", cell.case, "mask") if "mask" in own else cell.place("mask")
