"""Writing a record together with its files."""

from contextlib import suppress
from pathlib import Path

from asrun.base.files import write_bytes, write_text
from asrun.model import Record, attachments
from asrun.model.record import dumps


def write_record(path: Path, record: Record) -> None:
    """Whenever this is cut off, the text that lies there has all of its own files."""
    text, files = dumps(record), attachments.paths(path, record.files)
    for file, content in files.items():
        if not file.is_file() or attachments.as_committed(file.read_bytes()) != content:
            write_bytes(file, content)
    write_text(path, text)
    for file in attachments.present(path):
        with suppress(OSError):  # `record --prune` finds what is left
            if not any(map(file.samefile, files)):
                file.unlink()
    if (folder := attachments.folder_of(path)).is_dir():
        for inner in [*sorted(folder.rglob("*"), reverse=True), folder]:
            with suppress(OSError):  # it is a file, or holds one
                inner.rmdir()
