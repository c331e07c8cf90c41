"""The file: a zip that Python can run, with the job's code, its orders and the pool of pieces."""

import json
import lzma
import os
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from asrun.base.errors import AsrunError
from asrun.base.files import shown
from asrun.run.pack.pieces import Pieces

_PACKAGE = Path(__file__).parents[2]
# These run under the other machine's Python, and so keep to 3.9 and its standard library.
_BASE = """environment errors marks observation observer out processes processor signals
    trial""".split()
Contents = dict[Path, dict[str, Any]]  # how the job makes each file from the pool


def require_replaceable(path: Path) -> None:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if "job.xz" in archive.namelist():
            return
    if os.path.exists(path) and path.stat().st_size:
        raise AsrunError("it is not a pack, and would be lost. Name another with -o.", shown(path))


def write_pack(
    path: Path,
    files: Iterable[Path],
    job: Callable[[Contents], object],
    megabytes: float,
    on_progress: Callable[[str], None],
) -> None:
    """Whole or not at all. Files that are alike should follow each other."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.pyz")
    weights: Counter[Path] = Counter()

    def weigh() -> None:
        if draft.stat().st_size > megabytes * 1e6:
            largest = ", ".join(f"{p.name} ({n / 1e6:.1f} MB)" for p, n in weights.most_common(3))
            raise AsrunError(
                f"the pack would weigh more than the limit of {megabytes:g} MB. The largest parts "
                f"so far are {largest}. Pack fewer cells, have git ignore what no program needs, "
                "or raise --max-size."
            )

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file, zipfile.ZipFile(file, "w") as archive:
            _add_code(archive)
            contents: Contents = {}
            with archive.open("pool.xz", "w") as pool:
                pieces = Pieces(pool)
                for source in dict.fromkeys(files):
                    if source.stat().st_size > 5e6:
                        on_progress(f"Compressing {source.name}")
                    before, spans = file.tell(), pieces.add(source)
                    contents[source] = {"spans": spans, "executable": os.access(source, os.X_OK)}
                    weights[source] = file.tell() - before
                    weigh()
                pieces.close()
            archive.writestr("job.xz", lzma.compress(json.dumps(job(contents)).encode()))
        weigh()
        os.replace(draft, path)
    except OSError as error:
        raise AsrunError(f"cannot write it: {error}", shown(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _add_code(archive: zipfile.ZipFile) -> None:
    job = Path(__file__).with_name("job")
    modules = [*(_PACKAGE / f"base/{name}.py" for name in _BASE), *sorted(job.glob("[!_]*.py"))]
    for module in modules:
        name = "__main__.py" if module.stem == "start" else module.relative_to(_PACKAGE.parent)
        archive.writestr(str(name), module.read_bytes())
    for package in ("", "/base", "/run", "/run/pack", "/run/pack/job"):
        archive.writestr(f"asrun{package}/__init__.py", "")
