"""From the files that a program wrote to those of its record."""

from collections.abc import Mapping
from contextlib import suppress

from asrun.base.environment import without_secrets
from asrun.base.errors import EvidenceError
from asrun.base.out import VARIABLE, is_name
from asrun.kinds.artifact import Run
from asrun.model import Cell, pictures
from asrun.run.normalize.places import replace_places

_UNDRAWN = ".asrun-undrawn"  # where `tracer/plots.py` says which plot failed, and why


def figures_of(cell: Cell, run: Run, places: Mapping[str, str]) -> dict[str, bytes]:
    files = {}
    for name, content in sorted(run.out.items()):
        try:
            if not is_name(name):
                raise ValueError("cannot be a file's name")
            files[name] = pictures.cleaned(name, content)
        except ValueError as error:
            raise EvidenceError(f"it wrote {name!r} into {VARIABLE}, which {error}.") from None
        with suppress(UnicodeDecodeError):
            text = without_secrets(files[name].decode(), cell.pass_env)
            files[name] = replace_places(text, places, ()).encode()
    for name in [name for name in files if name.endswith(_UNDRAWN)]:
        figure, _, why = files.pop(name).decode(errors="replace").partition("\n")
        # A script that has met the same error itself may be about that error.
        if run.out[name].partition(b"\n")[2].decode(errors="replace").strip() not in run.output:
            said = [f"matplotlib could not draw the figure {figure}:", *why.splitlines()]
            repair = "Repair the plot, or close it with plt.close() if no page needs it."
            raise EvidenceError("\n    ".join(said) + f"\n{repair}")
    return files
