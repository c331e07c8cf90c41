"""The format of the file that holds the inputs of many records, each input once.

Nothing in it is taken on trust. A list is known by the digest of the inputs that it resolves to,
and a record by the digest of its content. So a line that is lost, or that a merge has put beside
another branch's, can leave a record without its list, but cannot give it a wrong one.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.base.files import digest_of, shown
from asrun.model.record import Input

FORMAT = 1
Inputs = dict[Input, str]
_FIRST_LINE = re.compile(r"asrun inputs (\d{1,9})\n")
_SHORT, _LONG = 6, 12


@dataclass
class Shared:
    lists: dict[str, Inputs] = field(default_factory=dict)  # by their digests
    # For a record's content, the lists under which a later run gave that very content again.
    renewals: dict[str, set[str]] = field(default_factory=dict)

    def add(self, inputs: Inputs) -> str:
        self.lists[name := list_digest(inputs)] = inputs
        return name

    def renew(self, content: str, names: Iterable[str]) -> None:
        self.renewals.setdefault(content, set()).update(names)

    def update(self, other: "Shared") -> None:
        self.lists |= other.lists
        for content, names in other.renewals.items():
            self.renew(content, names)


def list_digest(inputs: Inputs) -> str:
    return digest_of(sorted(inputs.items()))


def dumps(shared: Shared, is_present: Callable[[Input, str], bool]) -> str:
    """An input's present value has a label made of its name alone, so an edit changes no list."""
    values: dict[Input, set[str]] = defaultdict(set)
    for inputs in shared.lists.values():
        for key, value in inputs.items():
            values[key].add(value)
    labels: dict[tuple[Input, str], str] = {}
    taken: set[str] = set()
    for key, own in sorted(values.items()):
        for value in sorted(own, key=lambda v: (len(own) > 1 and not is_present(key, v), v)):
            short = digest_of(key)[:_SHORT]
            labels[key, value] = digest_of([key, value])[:_LONG] if short in taken else short
            taken.add(short)
    lines = [f"input: {label} {now} {kind} {name}" for ((kind, name), now), label in labels.items()]
    lists = (sorted(map(labels.__getitem__, inputs.items())) for inputs in shared.lists.values())
    lines += ["", *sorted(f"list: {' '.join(own)}" for own in lists)]
    renewed = defaultdict(list)
    for content, names in sorted(shared.renewals.items()):
        for name in sorted(names):
            renewed[name].append(content)
    if renewed:  # on one line, since each edit to a library changes all of it
        words = (f"{name}={','.join(contents)}" for name, contents in renewed.items())
        lines += ["", f"renewed: {' '.join(words)}"]
    return "\n".join([f"asrun inputs {FORMAT}", *lines, ""])


def loads(text: str, path: Path) -> Shared:
    """Other lines, such as the markers of a conflict, are passed over."""
    if (first := _FIRST_LINE.match(text)) and int(first[1]) > FORMAT:
        cause = f"this file has format {first[1]}, and this asrun reads {FORMAT}. Upgrade asrun."
        raise AsrunError(cause, shown(path))
    shared, labelled, lists = Shared(), [], []
    for key, _, rest in (line.partition(": ") for line in text.split("\n")):
        if key == "input" and len(words := rest.split(" ", 3)) == 4:
            labelled.append((words[0], (Input(*words[2:]), words[1])))
        elif key == "list":
            lists.append(rest.split())
        elif key == "renewed":
            for name, _, contents in (word.partition("=") for word in rest.split()):
                for content in contents.split(","):
                    shared.renew(content, [name])
    # After a merge, a label may stand for one side's value and then for the other's.
    ours, theirs = dict(reversed(labelled)), dict(labelled)
    for side in [ours] if ours == theirs else [ours, theirs]:
        for labels in lists:
            if all(label in side for label in labels):
                shared.add(dict(side[label] for label in labels))
    return shared
