"""A record's picture, as a page shows it."""

import base64
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import quote

from asrun.model import attachments, pictures

if TYPE_CHECKING:
    from asrun.page.render import Page


@dataclass(frozen=True)
class Picture:
    name: str
    content: bytes
    alt: str

    @property
    def size(self) -> tuple[int, int]:
        return pictures.size(self.name, self.content)

    def url(self, page: "Page") -> str:
        """Its name holds its digest, so that no browser shows an old one."""
        if not page.publishes:
            return data_url(self.name, self.content)
        path = PurePosixPath(self.name)
        name = f"{path.stem}.{attachments.digest(self.content)}{path.suffix}"
        page.files[name] = self.content
        return page.beside(quote(name))


def data_url(name: str, content: bytes) -> str:
    return f"data:{pictures.media_type(name)};base64,{base64.b64encode(content).decode()}"
