"""Which records share their inputs, and what the shared file must hold for them."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.base.files import digest_of, signature, write_text
from asrun.kinds import kind_of
from asrun.model import Cell, Input, Record, Site, attachments
from asrun.model.record import read_record
from asrun.model.shared import Inputs, Shared
from asrun.model.shared import dumps as dump_shared
from asrun.records.inputs import input_now
from asrun.records.shared import SharedFiles, best_list, content_of, first_list, sealed
from asrun.records.store import write_record

ENOUGH = 8  # times that other records name the same files
_KINDS = ("file", "folder", "entry", "absent", "modules")  # these mean the same for every cell
_ATTRIBUTES = "*.list merge=union\n"


def common_inputs(site: Site, cell: Cell, record: Record) -> Inputs:
    own = Input("file", site.relative(kind_of(site, cell).source(cell)))
    return {key: now for key, now in record.inputs.items() if key.kind in _KINDS and key != own}


class Sharing:
    """It goes by the records on disk, so a faulty manifest loses nothing."""

    def __init__(self, site: Site, part: list[Cell] | None, copy_to: Path | None) -> None:
        self._site, self._files = site, site.part(SharedFiles)
        self._part = {cell.file for cell in part or ()}
        self._folders = [site.records, *filter(None, [copy_to])]
        self._old, self._new = self._files.read(), Shared()
        texts = site.records.rglob("*.txt")  # a program may have written some of them
        self._seen = {p: signature(p) for p in texts if attachments.owner(str(p)) == str(p)}
        self._records: dict[str, Record] = {}
        for path in self._seen:
            with suppress(AsrunError):
                if record := read_record(path):
                    self._records[path.relative_to(site.records).as_posix()] = record
        self._named: Counter[Input] = Counter()

    def share(self, written: dict[Cell, str], *, prune: bool) -> None:
        for file, record in self._records.items():
            self._keep(file, record)
        slim = {cell.file: self._slim(cell, before) for cell, before in written.items()}
        old, new = self._old.renewals, self._new.renewals
        if len(self._records) < len(self._seen):  # a damaged one may be mended, and need its list
            self._new.update(self._old)
        elif new and not (prune or self._part) and all(new[c] <= old.get(c, set()) for c in new):
            self._new.renewals = old  # to drop the unused ones would only make branches conflict
        self._write_shared()
        for file, shorter in slim.items():
            path = self._site.records / file
            if shorter and signature(path) == self._seen[path]:  # or another writer was later
                for folder in self._folders:
                    write_record(folder / file, shorter)

    def _keep(self, file: str, record: Record) -> None:
        inputs, content = record.inputs, content_of(file, record) if record.shared else ""
        if content and (name := best_list(self._site, self._old, record, content)):
            inputs = inputs | self._old.lists[name]
            if not self._part or file in self._part:
                self._vouch(record, content, self._old.lists[name])
        self._named.update(key for key in inputs if key.kind == "file")

    def _vouch(self, record: Record, content: str, inputs: Inputs) -> None:
        if (name := self._new.add(inputs)) != first_list(record, content):
            self._new.renew(content, [name])

    def _slim(self, cell: Cell, before: str) -> Record | None:
        """If it says what it said before, it gets its old `shared` line back, and is unchanged."""
        if not (record := self._records.get(cell.file)) or record.shared:
            return None
        common = common_inputs(self._site, cell, record)
        others = sum(self._named[key] - 1 for key in common if key.kind == "file")
        if not common or (others < ENOUGH and not before):
            return None
        own = {key: now for key, now in record.inputs.items() if key not in common}
        record = replace(record, inputs=own, shared=before)
        if not first_list(record, content := content_of(cell.file, record)):
            record = replace(record, shared=sealed(content, self._new.add(common)))
        self._vouch(record, content, common)
        return record

    def _write_shared(self) -> None:
        files = self._files
        apart = files.folder / f"inputs.{digest_of(sorted(self._part))}.list"
        own = apart if self._part else files.main
        if self._new.lists:
            text = dump_shared(self._new, lambda key, then: input_now(self._site, key) == then)
            for folder in (top / files.folder.name for top in self._folders):
                write_text(folder / own.name, text)
                if not (folder / ".gitattributes").exists():
                    write_text(folder / ".gitattributes", _ATTRIBUTES)
        for path in () if self._part else map(Path, files.paths()):
            if path != own or not self._new.lists:
                path.unlink(missing_ok=True)
        if not files.paths():
            with suppress(OSError):  # it was never there, or holds something else
                (files.folder / ".gitattributes").unlink()
                files.folder.rmdir()
