"""Pictures made of pixels. Pillow is imported late, since most sites have none."""

import struct
import warnings
from io import BytesIO
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

TYPES = {f".{name}": f"image/{name}" for name in ("png", "jpeg", "gif", "webp")}
TYPES[".jpg"] = TYPES[".jpeg"]
MOST_PIXELS = 25_000_000
# Of a channel's 255 levels. Noise only changes how far an edge covers its pixels.
FAINT, PLAIN, MOST_EDGE = 4, 32, 0.005
_PNG = b"\x89PNG\r\n\x1a\n"
_NOTES = b"tEXt", b"zTXt", b"iTXt", b"tIME", b"eXIf"


def opened(content: bytes) -> "Image":
    from PIL import Image

    too_large = ValueError(f"has more than {MOST_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"])
    except Image.DecompressionBombError:
        raise too_large from None
    except OSError:
        raise ValueError("is not the picture that its name says") from None
    if image.width * image.height > MOST_PIXELS:
        raise too_large
    return image


def cleaned(content: bytes) -> bytes:
    """A PNG loses its notes, which hold dates and versions."""
    try:
        opened(content).load()
    except (OSError, SyntaxError):
        raise ValueError("is cut short or damaged") from None
    if not content.startswith(_PNG):
        return content
    kept, at = [_PNG], len(_PNG)
    while at + 12 <= len(content):
        length, kind = struct.unpack_from(">I4s", content, at)
        kept += [] if kind in _NOTES else [content[at : at + length + 12]]
        at += length + 12
    return b"".join(kept)


def difference(old: bytes, new: bytes) -> str:
    """Empty if they look the same."""
    from PIL import ImageChops

    a, b = opened(old), opened(new)
    if a.size != b.size:
        return f"it was {a.width} by {a.height} pixels, and is {b.width} by {b.height}"
    if (frames := getattr(a, "n_frames", 1)) != getattr(b, "n_frames", 1):
        return "it has another number of frames"
    for frame in range(frames):
        a.seek(frame)
        b.seek(frame)
        red, *others = ImageChops.difference(a.convert("RGBA"), b.convert("RGBA")).split()
        for channel in others:
            red = ImageChops.lighter(red, channel)
        levels = red.histogram()
        moved = sum(levels[FAINT + 1 :])
        if any(levels[PLAIN + 1 :]) or moved > MOST_EDGE * a.width * a.height:
            return f"{moved:,} of its {a.width * a.height:,} pixels differ"
    return ""
