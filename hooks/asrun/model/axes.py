"""The axes along which a case varies, and the one way of choosing among them."""

from collections.abc import Mapping
from dataclasses import dataclass

# Each axis, with the manifest's key that lists its names. A record's file names them in this order.
AXES = {"device": "devices", "build": "builds", "version": "versions"}
LOCKED = "locked"  # the versions that the repository itself pins
DEBUG = "debug"  # the build of a case that names none
Axes = Mapping[str, str]  # a cell's name on each axis that its kind has
Choice = str | list[str] | None


def listed(choice: Choice) -> list[str]:
    return [choice] if isinstance(choice, str) else choice or []


def spoken(axes: Axes) -> list[str]:
    """A cell's names, without the one that goes without saying."""
    return [name for axis, name in axes.items() if (axis, name) != ("version", LOCKED)]


@dataclass(frozen=True)
class Selector:
    """Chooses the cells that fit every term. It serves `expect`, directives and the command."""

    terms: tuple[tuple[str, tuple[str, ...]], ...] = ()  # an axis, or "" for any, and its names

    @classmethod
    def of(cls, choices: Mapping[str, Choice]) -> "Selector":
        return cls(tuple((axis, tuple(listed(names))) for axis, names in choices.items() if names))

    @classmethod
    def parse(cls, words: str) -> "Selector":
        return cls(tuple(("", (word,)) for word in words.split()))

    def fits(self, axes: Axes) -> bool:
        return all(
            axes.get(axis) in names if axis else any(name in names for name in axes.values())
            for axis, names in self.terms
        )

    def on(self, axis: str) -> tuple[str, ...]:
        return dict(self.terms).get(axis, ())

    def choosing(self, axis: str, *names: str) -> "Selector":
        return Selector((*(term for term in self.terms if term[0] != axis), (axis, names)))

    def within(self, axes: Axes) -> "Selector":
        """Without its terms on the axes that a program lacks."""
        return Selector(tuple(term for term in self.terms if term[0] in axes))


EVERY = Selector()
