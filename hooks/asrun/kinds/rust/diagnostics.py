"""What the compiler said of several targets that cargo built side by side, in a stable order."""

from pathlib import Path

from asrun.kinds.rust.crate import Target
from asrun.kinds.rust.units import Message, kind_in

_ORDER = ("lib", "bin", "test", "bench", "example")


def target_in(message: Message) -> Target:
    return Target(kind_in(message), message["target"]["name"], Path(message["target"]["src_path"]))


def rank(target: Target) -> tuple[int, str]:
    """The order in which cargo runs tests."""
    return _ORDER.index(target.kind), target.name


def rendered(messages: list[Message]) -> str:
    """By place, and each once: a library is compiled both with its tests and without."""

    def place(message: Message) -> tuple[object, ...]:
        said = message["message"]
        spans = [(s["file_name"], s["byte_start"]) for s in said["spans"] if s["is_primary"]]
        closing = said["level"] == "failure-note", said["message"].startswith("For more")
        return closing, rank(target_in(message)), spans, said["rendered"]

    return "".join(dict.fromkeys(m["message"]["rendered"] for m in sorted(messages, key=place)))
