"""The record format: a short versioned header, then the output as printed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, cast

from asrun.base.errors import AsrunError
from asrun.base.files import digest_of, read_text, shown
from asrun.model.attachments import dump_files, load_files
from asrun.model.schema import OUTCOMES, Outcome
from asrun.model.steps import Steps, dump_steps, load_steps

FORMAT = 2  # a record is written in the earliest format that can hold it
_FIRST_LINE = re.compile(r"asrun record (\d{1,9})\n")
_CONFLICT = re.compile(r"^<{7}( .*)?$", re.MULTILINE)
_UNWRITABLE = r"[\r\n\ud800-\udfff]"  # a line's end, or a name that is not UTF-8; slow to compile
_NUMBER = re.compile(r"-?[0-9]{1,12}")


class Input(NamedTuple):
    kind: str
    name: str  # a path from the site's root; for a pin, the package


@dataclass(frozen=True)
class Origin:
    """Where a quote comes from."""

    package: str
    file: str
    line: int
    licence: str


@dataclass(frozen=True)
class Record:
    output: str  # whole lines
    outcome: Outcome
    exit: int  # negative for a signal
    platform: str
    versions: dict[str, str] = field(default_factory=dict)
    inputs: dict[Input, str] = field(default_factory=dict)
    origin: Origin | None = None
    processor: str = ""  # of the machine that started the run; older records name none
    observed: bool | None = None  # quotes and older records do not say
    hardware: str = ""  # as the device names it
    runner: str = ""
    shared: str = ""  # leads to more inputs, which a shared file holds
    steps: Steps | None = None  # of a script with anchors; older records have none
    files: dict[str, bytes] = field(default_factory=dict)  # those written into ASRUN_OUT

    @property
    def machine(self) -> str:
        return ", ".join(
            filter(None, (self.platform, self.hardware or self.processor, self.runner))
        )


class DamagedRecordError(AsrunError):
    """Recording again repairs it."""


def trimmed(output: str) -> str:
    """Whole lines, without what an editor may remove: spaces at their ends, and blank last ones."""
    text = "\n".join(line.rstrip(" \t") for line in output.split("\n")).rstrip("\n")
    return text and text + "\n"


def dumps(record: Record) -> str:
    header = [f"outcome: {record.outcome}", f"exit: {record.exit}", f"platform: {record.platform}"]
    ran = {"processor": record.processor, "hardware": record.hardware, "runner": record.runner}
    header += [f"{key}: {value}" for key, value in ran.items() if value]
    if record.observed is not None:
        header.append(f"observed: {'yes' if record.observed else 'no'}")
    header += [f"version: {name} {version}" for name, version in sorted(record.versions.items())]
    if origin := record.origin:
        header += [f"package: {origin.package}", f"file: {origin.file}"]
        header += [f"line: {origin.line}", f"licence: {origin.licence}"]
    header += [f"input: {now} {kind} {name}" for (kind, name), now in sorted(record.inputs.items())]
    header += [f"shared: {record.shared}"] if record.shared else []
    header += [f"steps: {dump_steps(record.steps)}"] if record.steps is not None else []
    header += [f"files: {dump_files(record.files)}"] if record.files else []
    header.append(f"lines: {record.output.count(chr(10))}")
    header.append(f"digest: {digest_of(trimmed(record.output))}")
    for line in filter(re.compile(_UNWRITABLE).search, header):
        raise AsrunError(f"a record cannot hold {line!r}. Rename the file.")
    return "\n".join([f"asrun record {2 if record.shared else 1}", *header, "---", record.output])


def loads(text: str, path: Path | None = None, files: Mapping[str, bytes] = {}) -> Record:
    """Its files lie beside `path`, or are given."""
    first = _FIRST_LINE.match(text)
    if first and int(first[1]) > FORMAT:
        cause = f"this record has format {first[1]}, and this asrun reads {FORMAT}. Upgrade asrun."
        raise AsrunError(cause, shown(path) if path else "")
    try:
        if not first:
            raise ValueError("it does not start with 'asrun record'")
        return _parse(text[first.end() :], int(first[1]), path, files)
    except ValueError as error:
        cause = "it holds merge-conflict markers" if _CONFLICT.search(text) else str(error)
        raise DamagedRecordError(
            f"this record is damaged: {cause}.", shown(path) if path else ""
        ) from None


def read_record(path: Path) -> Record | None:
    if not path.is_file():
        return None
    try:
        text = read_text(path)
    except AsrunError as error:
        raise DamagedRecordError(f"this record is damaged: {error.cause}", error.place) from None
    return loads(text, path)


@lru_cache(maxsize=4096)  # a site's records share most of their lines
def _split(line: str) -> tuple[str, str, list[str], Input | None]:
    key, _, value = line.partition(":")
    value = value.removeprefix(" ")  # an editor may have trimmed it before an empty value
    words = value.split(" ", 2)
    return key, value, words, Input(*words[1:]) if len(words) == 3 else None


def _mended(output: str, digest: str | None) -> str:
    """An output that ends early is whole only if its digest proves that no text was lost."""
    if digest is None:  # the first release wrote none
        raise ValueError("it is cut short, or an editor has trimmed its end")
    if digest != digest_of(trimmed(output)):
        raise ValueError("it is cut short")
    return output if output[-1:] in ("", "\n") else output + "\n"


def _parse(text: str, format: int, path: Path | None, given: Mapping[str, bytes]) -> Record:
    header, rule, output = text.partition("\n---\n")
    if not rule:  # an editor may have removed the line end after it
        header, rule, output = f"{text}\n".partition("\n---\n")
    if not rule:
        raise ValueError("it is cut short")
    fields: dict[str, str] = {}
    versions: dict[str, str] = {}
    inputs: dict[Input, str] = {}
    for line in header.split("\n"):
        key, value, words, name = _split(line)
        # A line that comes twice is what is left of both sides of a merge.
        if key == "version" and len(words) > 1 and words[0] not in versions:
            versions[words[0]] = " ".join(words[1:])
        elif key == "input" and name and name not in inputs:
            inputs[name] = words[0]
        elif ":" in line and key.isalpha() and key not in ("version", "input", *fields):
            fields[key] = value
        else:
            raise ValueError(f"its header has the line '{line[:60]}'")

    def text_of(key: str) -> str:
        if key not in fields:
            raise ValueError(f"its header lacks '{key}'")
        return fields[key]

    def number(key: str) -> int:
        if not _NUMBER.fullmatch(text_of(key)):
            raise ValueError(f"its '{key}' is not a number")
        return int(fields[key])

    surplus = output.count("\n") - number("lines")
    if surplus < 0 or output[-1:] not in ("", "\n"):
        output = _mended(output, fields.get("digest"))
    # A program may print markers itself; a merge adds lines. Other additions show as drift.
    if surplus > 0 and _CONFLICT.search(output):
        raise ValueError
    if text_of("outcome") not in OUTCOMES:
        raise ValueError(f"its outcome is '{fields['outcome'][:60]}'")
    origin = None
    if "package" in fields:
        origin = Origin(fields["package"], text_of("file"), number("line"), text_of("licence"))
    ending = cast(Outcome, fields["outcome"]), number("exit")
    how = fields.get("processor", ""), {"yes": True, "no": False}.get(fields.get("observed", ""))
    device = fields.get("hardware", ""), fields.get("runner", "")
    if format == 2 and not fields.get("shared"):
        raise ValueError("its header lacks 'shared'")
    record = Record(output, *ending, text_of("platform"), versions, inputs, origin, *how, *device)
    if "steps" in fields:
        record = replace(record, steps=load_steps(fields["steps"]))
    if "files" in fields:
        record = replace(record, files=load_files(fields["files"], path, given))
    return replace(record, shared=fields["shared"]) if "shared" in fields else record
