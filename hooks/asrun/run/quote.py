"""Taking an excerpt from a locked dependency."""

from importlib import metadata
from pathlib import Path

from asrun.errors import AsrunError, unknown
from asrun.files import read_text
from asrun.pins import Pins
from asrun.record import Origin
from asrun.run import packages
from asrun.run.cargo import Cargo, Message, complaint, messages_of
from asrun.run.run import CannotRunError, Run
from asrun.schema import Quote

MOST_LINES = 100


class QuoteError(AsrunError):
    """The dependency does not hold the excerpt that the manifest describes."""


class CrateSources:
    """Where cargo has unpacked a crate's dependencies. Asking fetches them if need be."""

    def __init__(self, cargo: Cargo) -> None:
        self._cargo = cargo
        self._listed: dict[bool, list[Message]] = {}

    def quote(self, quote: Quote) -> Run:
        name, _, file = quote.file.partition("/")
        lock = self._cargo.crate.lock
        if not (locked := lock.find(name)):
            raise QuoteError(unknown("dependency", name, (p["name"] for p in lock.closure)).cause)
        for every_feature in (False, True):
            for package in self._packages(every_feature):
                if (package["name"], package["version"]) == (name, locked["version"]):
                    text, line = _excerpt(Path(package["manifest_path"]).parent, file, quote)
                    origin = Origin(name, file, line, package["license"] or "")
                    return Run(text, "ok", 0, {name: locked["version"]}, origin=origin)
        raise QuoteError(f"cargo does not list {name} {locked['version']}.")

    def _packages(self, everything: bool) -> list[Message]:
        if everything not in self._listed:
            host = f"--filter-platform={self._cargo.toolchain.host}"
            ended = self._cargo.call(
                "metadata", "--format-version=1", "--all-features" if everything else host
            )
            if ended.exit:
                raise AsrunError(f"cargo cannot list the dependencies:\n{complaint(ended)}")
            self._listed[everything] = messages_of(ended)[0]["packages"]
        return self._listed[everything]


def quote_python(quote: Quote, pins: Pins) -> Run:
    module = quote.file.partition("/")[0].removesuffix(".py")
    names = sorted(packages.providers([module]))
    if not names:
        raise CannotRunError(f"no installed package provides {module}.")
    versions = packages.require(names[:1], pins)
    package = metadata.distribution(names[0])
    text, line = _excerpt(Path(str(package.locate_file(""))), quote.file, quote)
    stated = package.metadata.get_all("License-Expression") or package.metadata.get_all("License")
    origin = Origin(names[0], quote.file, line, (stated or [""])[0].partition("\n")[0])
    return Run(text, "ok", 0, versions, packages=frozenset(versions), origin=origin)


def _excerpt(folder: Path, file: str, quote: Quote) -> tuple[str, int]:
    if ".." in Path(file).parts or Path(file).is_absolute() or not (folder / file).is_file():
        top = folder / file.partition("/")[0].strip(".")
        known = [p.relative_to(folder).as_posix() for p in top.rglob(f"*{Path(file).suffix}")]
        raise QuoteError(unknown("file", file, known).cause)
    lines = read_text(folder / file).split("\n")

    def holding(text: str, begin: int) -> list[int]:
        # A newline at either end of the text ties it to that end of the line.
        return [n for n in range(begin, len(lines)) if text in f"\n{lines[n]}\n"]

    def only(key: str, text: str) -> int:
        found = holding(text, 0)
        if len(found) != 1:
            where = f"lines {', '.join(str(n + 1) for n in found[:10])}" if found else "no line"
            repair = " Give more of the line, or set 'after'." if found else ""
            raise QuoteError(f"{key} = {text!r} is on {where} of {quote.file}.{repair}")
        return found[0]

    def following(key: str, text: str, line: int) -> int:
        found = holding(text, line + 1) or holding(text, line)
        if not found:
            raise QuoteError(f"{key} = {text!r} is nowhere after line {line + 1} of {quote.file}.")
        return found[0]

    if quote.after:
        first = following("start", quote.start, only("after", quote.after))
    else:
        first = only("start", quote.start)
    last = following("end", quote.end, first) if quote.end else first
    if last - first >= MOST_LINES:
        raise QuoteError(f"it has {last - first + 1} lines; a quote has at most {MOST_LINES}.")
    return "\n".join(lines[first : last + 1]) + "\n", first + 1
