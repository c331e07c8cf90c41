"""Saves matplotlib's figures into `ASRUN_OUT`: at `plt.show()`, and those left open at the end."""

import atexit
import os
import re
import sys
import warnings
from io import BytesIO
from itertools import count
from typing import Any
from weakref import WeakSet

HEAVY = 1_000_000  # bytes of SVG; beyond this, the data is drawn as pixels
MOST = 100  # files in a record
UNDRAWN = ".undrawn"  # such a file tells the `figure` directive why there is no picture
_saved: "WeakSet[Any]" = WeakSet()
_earlier: "WeakSet[Any]" = WeakSet()  # open when an earlier fence of the session ended
_fence = [""]  # the name of the running fence's figures


def watch(pyplot: Any) -> None:
    """Once it is imported."""

    def show(*_: object, block: "bool | None" = None) -> None:
        """As if the reader had looked at each window, and closed it."""
        if block or (block is None and not pyplot.isinteractive()):
            _capture(pyplot)
            pyplot.close("all")

    pyplot.show = show
    atexit.register(_capture, pyplot)  # after pyplot's own, so it runs before that closes them


def begin_fence(name: str) -> None:
    _fence[0] = name


def end_fence() -> None:
    """Its figures stay open, as in a script. A later fence shows those that it changes."""
    if not (pyplot := sys.modules.get("matplotlib.pyplot")) or not pyplot.get_fignums():
        return
    current = pyplot.gcf()
    _capture(pyplot)
    for figure in map(pyplot.figure, pyplot.get_fignums()):
        figure.stale = False
        _earlier.add(figure)
    _saved.clear()
    pyplot.figure(current.number)


def note_saving() -> None:
    """A figure that the script saves into the folder itself is not captured again."""
    frame: Any = sys._getframe()
    while frame := frame.f_back:
        if frame.f_code.co_name == "print_figure":
            _saved.add(getattr(frame.f_locals.get("self"), "figure", note_saving))


def _capture(pyplot: Any) -> None:
    if not os.path.isdir(folder := os.environ.get("ASRUN_OUT", "")):
        return
    for figure in map(pyplot.figure, pyplot.get_fignums()):
        if figure in _saved or (figure in _earlier and not figure.stale):
            continue
        _saved.add(figure)
        path = _free_path(folder, _fence[0] or figure.get_label())
        if _fence[0]:
            svg, said = _with_warnings(pyplot, figure)
            sys.stderr.writelines(said)
            _write(path, svg)
        elif len(os.listdir(folder)) < MOST:
            _offer(pyplot, figure, path)


def _offer(pyplot: Any, figure: Any, path: str) -> None:
    """No page may need this figure, so it neither fails the script nor adds to its output."""
    try:
        svg, said = _with_warnings(pyplot, figure)
        fault = "".join(text for text in said if "Warning: Glyph " in text)
    except Exception as error:  # such as a formula that does not parse
        fault = f"{type(error).__name__}: {error}\n"
    if fault:
        _write(path + UNDRAWN, fault.encode(errors="replace"))
    else:
        _write(path, svg)


def _with_warnings(pyplot: Any, figure: Any) -> "tuple[bytes, list[str]]":
    with warnings.catch_warnings(record=True) as said:
        # Whatever the script filters. Text that stays text is the browser's to draw.
        as_text = pyplot.rcParams["svg.fonttype"] == "none"
        warnings.filterwarnings("ignore" if as_text else "always", r"Glyph \d+ ")
        svg = _drawn(figure)
    # Python would name a line of this file, and a record must outlast our releases.
    return svg, list(dict.fromkeys(f"{w.category.__name__}: {w.message}\n" for w in said))


def _write(path: str, content: bytes) -> None:
    with open(path, "wb") as file:
        file.write(content)


def _drawn(figure: Any) -> bytes:
    figure.savefig(svg := BytesIO(), format="svg", bbox_inches="tight")
    if svg.tell() > HEAVY:
        for axes in figure.axes:
            for artist in (*axes.collections, *axes.lines, *axes.patches):
                artist.set_rasterized(True)
        figure.savefig(svg := BytesIO(), format="svg", bbox_inches="tight", dpi=150)
    return svg.getvalue()


def _free_path(folder: str, label: str) -> str:
    stem = re.sub(r"\W+", "-", label).strip("-")[:60]
    bare = not re.fullmatch(r"(?i)|con|prn|aux|nul|com\d|lpt\d", stem)  # Windows reserves these
    names = (stem if bare and n == 1 else f"{stem or 'figure'}-{n}" for n in count(1))
    paths = (os.path.join(folder, f"{name}.svg") for name in names)
    return next(p for p in paths if not os.path.exists(p) and not os.path.exists(p + UNDRAWN))
