"""What the browser is to show: each page from the last build, or a draft if that is behind."""

import html
import os
import threading
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from asrun.mkdocs.serve import content
from asrun.mkdocs.serve.moment import EVERY_PAGE, Edition, Moment

PATIENCE = 60.0  # seconds, for a draft and for a browser's request for news
_FAULTS = (
    '<div class="asrun-faults" style="position: fixed; z-index: 999; inset: auto 1em 0; '
    'max-height: 35vh; overflow: auto">{}</div>'
)
_FAULT = (
    '<samp class="asrun-fault" role="alert" style="background: Canvas; color: CanvasText">{}</samp>'
)


@dataclass(frozen=True)
class Scene:
    built: Edition
    moment: Moment
    faults: tuple[str, ...] = ()  # of the site as a whole


class Stage:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.step = scene, ""
        self._version = os.urandom(8).hex()
        self._changed = threading.Condition()
        self._drafting = threading.Lock()
        self._drafted: tuple[object, object, tuple[str, str]] = None, None, ("", "")  # the last

    def show(self, scene: Scene, step: str) -> None:
        with self._changed:
            if (scene, step) != (self.scene, self.step):
                self._version = self._version if scene == self.scene else os.urandom(8).hex()
                self.scene, self.step = scene, step
                self._changed.notify_all()

    def wait(self, version: str, step: str) -> bool:
        """Until a browser that has seen these has news. Returns whether its page may differ."""
        with self._changed:
            self._changed.wait_for(lambda: (version, step) != (self._version, self.step), PATIENCE)
            return version != self._version

    def page(self, name: str) -> tuple[str, Scene, str | None]:
        """A version, its scene, and the HTML file in it if there is one."""
        with self._changed:
            version, scene = self._version, self.scene
        is_behind = scene.moment != scene.built.moment and name in scene.built.pages
        text, fault = self._draft(scene, name) if is_behind else ("", "")
        if not (text := text or _read(scene.built.folder / name)):
            return version, scene, None
        known = scene.built.faults
        faults = [fault, *scene.faults, *known.get(EVERY_PAGE, ()), *known.get(name, ())]
        return version, scene, _with_faults(text, faults)

    def _draft(self, scene: Scene, name: str) -> tuple[str, str]:
        """The page, or the reason why it has no draft."""
        with self._drafting:
            if self._drafted[:2] != (name, scene):
                drafter = scene.built.drafters[scene.built.pages[name]]
                self._drafted = name, scene, _ask(drafter, name, scene.moment)
            return self._drafted[2]


def _ask(drafter: Connection, name: str, moment: Moment) -> tuple[str, str]:
    with suppress(EOFError, OSError):
        drafter.send((name, moment))
        if drafter.poll(PATIENCE):
            answer: tuple[str, str] = drafter.recv()
            return answer
    drafter.close()  # the next build brings another
    return "", ""


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8", "surrogateescape")
    except (OSError, ValueError):
        return ""


def _with_faults(text: str, faults: list[str]) -> str:
    """Those that the page does not show in their place."""
    shown = html.unescape(text) if any(faults) and "asrun-fault" in text else ""
    if not (faults := [fault for fault in dict.fromkeys(faults) if fault not in shown]):
        return text
    box = _FAULTS.format("".join(_FAULT.format(html.escape(fault)) for fault in faults))
    end = content.END if content.END in text else "</body>"
    return text.replace(end, f"{box}{end}", 1) if end in text else text + box
