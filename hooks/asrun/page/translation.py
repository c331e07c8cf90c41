"""One body of evidence for all languages."""

from collections.abc import Iterator, Sequence

from asrun.page.directives import identity
from asrun.page.render import Page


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
