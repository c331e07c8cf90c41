"""From the files that a program wrote to those of its record."""

from collections.abc import Mapping
from contextlib import suppress

from asrun.base.environment import without_secrets
from asrun.base.errors import EvidenceError
from asrun.base.out import VARIABLE, is_name
from asrun.kinds.artifact import Run
from asrun.model import Cell, pictures
from asrun.run.normalize.places import replace_places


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
    return files
