"""What all fences have in common."""

from pathlib import Path

from asrun.base.files import digest_of
from asrun.kinds.kind import Inline, Kind
from asrun.model import Cell, Input
from asrun.model.fences.cell import CODE, FenceCell, FencePart
from asrun.model.fences.listing import NAME, Listing


def listing_of(cell: Cell) -> Listing:
    assert isinstance(cell, FenceCell | FencePart)
    return cell.listing


class FenceKind(Kind):
    def source(self, cell: Cell) -> Path:
        """No such file exists. The page is no input, and a fence runs in the site's root."""
        return self.site.root / NAME

    def inline(self, cell: Cell) -> Inline:
        if isinstance(cell, FencePart):
            return Inline(cell.fence.source, cell.fence.language)
        return Inline(listing_of(cell).text, listing_of(cell).language)

    def declared(self, cell: Cell) -> dict[Input, str]:
        inputs = {CODE: listing_of(cell).digest}
        if own := self.site.config.devices.get("cpu"):  # asrun.toml may set a variable for all
            settings = [own.env, sorted(own.pass_env), own.runner]
            inputs[Input("settings", self.site.relative(self.site.dir / "asrun.toml"))] = digest_of(
                settings
            )
        return inputs

    def batch(self, cell: Cell) -> tuple[str, ...]:
        return (cell.program,)

    def command(self, cell: Cell) -> tuple[Path, list[str]]:
        whole = cell.whole if isinstance(cell, FencePart) else cell
        return self.site.root, ["asrun", "check", whole.address]
