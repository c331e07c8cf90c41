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
        try:
            with warnings.catch_warnings(record=True) as said:
                # Whatever the script filters. Text that stays text is the browser's to draw.
                as_text = pyplot.rcParams["svg.fonttype"] == "none"
                warnings.filterwarnings("ignore" if as_text else "always", r"Glyph \d+ ")
                svg = _drawn(figure)
        except Exception as error:  # such as a formula that does not parse
            if _fence[0]:  # whose page would not show this
                raise
            _report(folder, figure, error)
            continue
        # Python would name a line of this file, and a record must outlast our releases.
        for text in dict.fromkeys(f"{each.category.__name__}: {each.message}" for each in said):
            print(text, file=sys.stderr)
        with open(_free_path(folder, _fence[0] or figure.get_label()), "wb") as file:
            file.write(svg)


def _report(folder: str, figure: Any, error: Exception) -> None:
    """To `run/figures.py`, which fails the run. At the exit, raising would not."""
    path = os.path.join(folder, f"{len(os.listdir(folder))}.asrun-undrawn")
    with open(path, "wb") as file:
        name = figure.get_label() or figure.number
        file.write(f"{name!r}\n{type(error).__name__}: {error}".encode(errors="replace"))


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
    return next(path for path in paths if not os.path.exists(path))
