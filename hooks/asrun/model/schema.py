"""The keys of manifests and of `asrun.toml`. The JSON Schemas are made from these."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from asrun.base.errors import AsrunError, unknown
from asrun.base.files import Place, read_text
from asrun.model import download
from asrun.model.axes import DEBUG, LOCKED

Outcome = Literal["ok", "panic", "error", "compile-error"]
OUTCOMES: tuple[Outcome, ...] = ("ok", "panic", "error", "compile-error")
Positive = Annotated[float, Meta(gt=0, le=1e6)]
Text = Annotated[str, Meta(pattern=r"^[^\u0000]*$")]
Variable = Annotated[str, Meta(pattern=r"^[^=\u0000]+$")]
Names = Annotated[tuple[str, ...], Meta(min_length=1)]


class Section(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Tolerance(Section, frozen=True):
    """How far a printed float may move before it counts as drift."""

    rel: Annotated[float, Meta(ge=0)] = 0.0
    abs: Annotated[float, Meta(ge=0)] = 0.0


class Excerpt(Section, frozen=True):
    """An excerpt of a locked dependency. `file` starts with the package's name."""

    file: Text
    start: Annotated[str, Meta(min_length=1)]
    end: str | None = None
    after: str | None = None
    version: str = LOCKED


class Settings(Section, frozen=True):
    """How to run a program. A case may set any of these."""

    script: Text | None = None
    crate: Text | None = None
    command: Annotated[tuple[Text, ...], Meta(min_length=1)] | None = None
    bin: Text | None = None
    example: Text | None = None
    lib: bool = False
    test: bool | Text = False
    warnings: bool = False
    devices: Names = ("cpu",)
    builds: Names | dict[str, Names] = (DEBUG,)
    versions: Names | dict[str, Names] = (LOCKED,)
    expect: Outcome | dict[str, Outcome] = "ok"
    args: tuple[Text, ...] | None = None
    stdin: Text = ""
    env: dict[Variable, Text] = {}
    pass_env: tuple[Variable, ...] = ()
    features: tuple[Text, ...] = ()
    timeout: Positive | None = None
    tolerance: Tolerance | None = None
    inputs: tuple[Text, ...] = ()
    downloads: dict[str, str] = {}
    mask: tuple[str, ...] = ()
    volatile: tuple[Annotated[str, Meta(pattern=r"^\S([^\n]*[^\s:])?$")], ...] = ()

    @property
    def test_file(self) -> str:
        """An integration test, which `test` may name by its file: no test's name ends like that."""
        return self.test if isinstance(self.test, str) and self.test.endswith(".rs") else ""

    @property
    def test_filter(self) -> list[str]:
        return [self.test] if isinstance(self.test, str) and not self.test_file else []

    @property
    def only_built(self) -> bool:
        return self.lib and not self.test


# Each kind of program, by the key that names its source, with the keys that only it takes.
KINDS = {
    "script": (),
    "crate": ("bin", "example", "lib", "test", "warnings", "builds", "features"),
    "command": (),
}
QUOTED_BY_VERSION = {"crate"}  # the kinds whose quotes may name a version set


class Program(Settings, frozen=True):
    """A Python script, a part of a crate, or a command."""

    cases: dict[str, Settings] = {}
    quotes: dict[str, Excerpt] = {}


class Device(Section, frozen=True):
    """A device is here if its runner is installed and its probe exits with 0."""

    label: str | dict[str, str] = ""
    probe: tuple[Text, ...] = ()
    env: dict[Variable, Text] = {}
    pass_env: tuple[Variable, ...] = ()
    features: tuple[Text, ...] = ()
    tools: tuple[Text, ...] = ()
    identify: tuple[Text, ...] = ()
    runs_as: Text = ""
    builds: tuple[str, ...] = ()
    runner: tuple[Text, ...] = ()
    target: Annotated[str, Meta(pattern=r"^(\w[\w.-]*)?$")] = ""
    rustflags: tuple[Text, ...] = ()
    linker: Text = ""
    build_env: dict[Variable, Text] = {}

    @property
    def compilation(self) -> dict[str, object]:
        """Those of its settings that change how a crate is compiled."""
        keys = ("target", "rustflags", "linker", "build_env")
        return {key: value for key in keys if (value := getattr(self, key))}


class Limits(Section, frozen=True):
    """Seconds for a program and for a cargo call, and bytes for its output and for each file."""

    timeout: Positive = 300
    build_timeout: Positive = 3600
    output: Annotated[int, Meta(gt=0)] = 1_000_000
    figure: Annotated[int, Meta(gt=0)] = 2_000_000


class Config(Section, frozen=True):
    """The optional `asrun.toml`."""

    devices: dict[str, Device] = {}
    versions: dict[str, dict[str, str]] = {}
    limits: Limits = Limits()
    fences: bool = False
    fork: bool = True
    observe: bool = True
    preload: tuple[str, ...] = ()
    groups: tuple[str, ...] | None = None


T = TypeVar("T", bound=Section)
_NESTED: dict[str, type[Section]] = {"tolerance": Tolerance, "limits": Limits}
_NAMED: dict[str, type[Section]] = {"cases": Settings, "quotes": Excerpt, "devices": Device}
# These become file names and parts of an address, on every system.
_NAME = re.compile(r'(?![. ])[^/\\:*?"<>|\x00-\x1f]{1,80}(?<![. ])')
ANY = "*"  # in a version set: a Python package that another machine may have in any version
EXACT = re.compile(r"([A-Za-z0-9][\w.-]*)(@|==)([0-9][\w.+!-]*)", re.ASCII)
_DEVICE_FILE = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[1-9¹²³]) *(?:\..*)?", re.IGNORECASE)


def place(path: Path, keys: Sequence[str]) -> Place:
    """The file and line of a key. The parser keeps no positions, so this looks it up."""
    text = re.sub(r"(?m)^\s*?#.*", lambda m: "\n" * m[0].count("\n"), read_text(path))
    at = 0
    for depth, key in enumerate(keys):
        word = re.escape(key)
        first = rf"(?m)^[ \t\[\"']*{word}(?![\w-])"
        if found := re.compile(rf"(?<!\w){word}(?!\w)" if depth else first).search(text, at):
            at = found.end()
    return Place(path, text.count("\n", 0, at) + 1)


def is_device_file(name: str) -> bool:
    """Windows can hold no file of such a name, so it could not check the repository out."""
    return bool(_DEVICE_FILE.fullmatch(name))


def check_name(name: str, path: Path, keys: Sequence[str]) -> None:
    if is_device_file(name):
        cause = f"'{name}' cannot be a name: it becomes a file's name, and Windows reserves it."
        raise AsrunError(cause, place(path, keys))
    if not _NAME.fullmatch(name):
        cause = (
            f"'{name}' cannot be a name: it becomes a file's name, so it has 1 to 80 "
            'characters, none of / \\ : * ? " < > |, and no dot or space at either end.'
        )
        raise AsrunError(cause, place(path, keys))


def _check_set(name: str, packages: object, path: Path) -> None:
    check_name(name, path, keys := ["versions", name])
    if name == LOCKED or not re.fullmatch(r"\w[\w.+-]*", name):
        cause = f"'{name}' cannot be the name of a version set: that is one word, and not {LOCKED}."
        raise AsrunError(cause, place(path, keys))
    if not (isinstance(packages, dict) and packages):
        cause = f'the version set {name} must be a table of packages, such as torch = "2.11.0".'
        raise AsrunError(cause, place(path, keys))
    for package, version in packages.items():
        if version == ANY and package != "python":
            version = "0"  # only its name is left to check
        if not (isinstance(version, str) and EXACT.fullmatch(f"{package}=={version}")):
            cause = (
                f"'{package}' must be a package's name with one version in quotes, as \"1.2.3\"."
            )
            if isinstance(version, dict):
                cause += f' A name with a dot needs quotes: "{name}.{package}".'
            raise AsrunError(cause, place(path, [*keys, package]))


def parse(kind: type[T], table: Any, path: Path, keys: Sequence[str] = ()) -> T:
    """Check a table from the inside out, so that an error can name its very key."""
    where = ".".join(keys)
    if not isinstance(table, dict):
        raise AsrunError(f"'{where}' must be a table, such as [{where}].", place(path, keys))
    for key, value in table.items():
        if key not in kind.__struct_fields__:
            raise unknown("key", key, kind.__struct_fields__, place(path, [*keys, key]))
        if key in _NESTED:
            parse(_NESTED[key], value, path, [*keys, key])
        elif key in _NAMED and isinstance(value, dict):
            for name, inner in value.items():
                check_name(name, path, [*keys, key, name])
                parse(_NAMED[key], inner, path, [*keys, key, name])
        elif key == "versions" and kind is Config and isinstance(value, dict):
            for name, packages in value.items():
                _check_set(name, packages, path)
        elif key == "builds" and kind is Device and isinstance(value, list):
            for build in value:
                check_name(str(build), path, [*keys, key])
        elif key == "downloads" and isinstance(value, dict):
            for name, cause in download.faults(value):
                raise AsrunError(cause, place(path, [*keys, key, name]))
        elif key == "expect":
            for word in value.values() if isinstance(value, dict) else [value]:
                if word not in OUTCOMES:
                    raise unknown("outcome", str(word), OUTCOMES, place(path, [*keys, key]))
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        cause, _, inner = str(error).partition(" - at `$.")
        at = [*keys, *re.findall(r"^\w+", inner)]
        cause = cause.replace(" | null", "").replace("Object", "table").replace("object", "table")
        raise AsrunError(f"in '{'.'.join(at)}': {cause}.", place(path, at)) from None
