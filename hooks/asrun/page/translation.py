"""One body of evidence for all languages."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from jinja2 import nodes

from asrun.page.expression import parse
from asrun.page.render import Page

# Arguments that hold prose, and so differ between a page and its translation.
TRANSLATED = {"alt", "title", "notes", "labels"}


@lru_cache(maxsize=20_000)
def identity(directive: str) -> str:
    """What a directive shows or claims, whatever its spacing, quotes and prose."""

    def plain(node: object) -> object:
        if isinstance(node, list):
            named = [n for n in node if isinstance(n, nodes.Keyword) and n.key not in TRANSLATED]
            others = [n for n in node if not isinstance(n, nodes.Keyword)]
            return [*map(plain, others), *map(plain, sorted(named, key=lambda n: n.key))]
        if isinstance(node, nodes.Node):
            return type(node).__name__, [plain(field) for _, field in node.iter_fields()]
        return node

    return repr(plain(parse(directive)))


def differences(pages: Sequence[Page]) -> Iterator[str]:
    """Directives that a page has and one of its translations lacks, in whatever order."""
    shown = [{identity(directive): directive for directive in page.views} for page in pages]
    for page, own in zip(pages, shown, strict=True):
        for other, theirs in zip(pages, shown, strict=True):
            for directive in (own[key] for key in own if key not in theirs):
                yield (
                    f"{page.place(directive)}: {' '.join(directive.split())} has no counterpart "
                    f"in {other.name}. Add it there, or remove it here."
                )
