"""The files that a program writes: made the same from run to run, measured and compared."""

from pathlib import PurePosixPath

from asrun.model.attachments import as_committed
from asrun.model.pictures import raster, svg

TYPES = {".svg": "image/svg+xml", **raster.TYPES}


def media_type(name: str) -> str:
    """Empty for a file that is no picture."""
    return TYPES.get(PurePosixPath(name).suffix.lower(), "")


def is_svg(name: str) -> bool:
    return media_type(name) == TYPES[".svg"]


def cleaned(name: str, content: bytes) -> bytes:
    """Raises ValueError, with the end of a sentence, for a picture that cannot be shown."""
    if is_svg(name):
        return svg.cleaned(content)
    return as_committed(raster.cleaned(content) if media_type(name) else content)


def size(name: str, content: bytes) -> tuple[int, int]:
    """In a page's pixels."""
    return svg.size(svg.parse(content)) if is_svg(name) else raster.opened(content).size
