"""The order of the pages, from their front matter."""

from collections import defaultdict
from collections.abc import Iterable
from html import escape
from typing import Any

from series.article import PATHS, Article

_FIRST = ("index", "ops")
_INDEXES = ("errors", "devices", "tags")
_MANUAL = """index concepts fences manifest programs downloads directives output figures blocks
    lint commands limits architecture api performance parity machines ci upgrade sites languages
    markdown-exec series""".split()


class Contents:
    def __init__(self, articles: Iterable[Article]) -> None:
        self.articles = {article.name: article for article in sorted(articles, key=_rank)}

    def path(self, path: str, step: str = "") -> list[Article]:
        on_path = [article for article in self.articles.values() if path in article.meta.paths]
        on_path.sort(key=lambda article: sorted(map(PATHS[path].index, article.meta.paths[path])))
        return [article for article in on_path if not step or step in article.meta.paths[path]]

    def about(self, experiment: str) -> Article | None:
        """The page of that name, or else the first whose libraries the experiment ran."""
        users = (
            article
            for article in self.articles.values()
            for address in article.meta.libraries.values()
            if address.partition("/")[0] == experiment
        )
        return self.articles.get(experiment) or next(users, None)

    def tags(self) -> dict[str, list[Article]]:
        found = defaultdict(list)
        for article in self.articles.values():
            for tag in article.meta.tags:
                found[tag].append(article)
        return dict(sorted(found.items(), key=lambda item: (-len(item[1]), item[0].lower())))

    def navigation(self, words: dict[str, Any]) -> list[dict[str, Any]]:
        """In the shape of `nav` in mkdocs.yml. A page on several paths stands on its first."""
        sections = {
            words["paths"][path]: [a for a in self.path(path) if next(iter(a.meta.paths)) == path]
            for path in PATHS
        }
        others = [article for article in self.articles.values() if not article.meta.paths]
        sections[words["indexes"]] = [a for a in others if a.name in _INDEXES]
        sections[words["manual"]] = [a for a in others if a.name.startswith("manual/")]
        placed = {article.name for section in sections.values() for article in section}
        return [
            *_entries(article for article in others if article.name not in placed),
            *({title: _entries(section)} for title, section in sections.items() if section),
        ]


def _rank(article: Article) -> tuple[int, str]:
    order = [*_FIRST, *_INDEXES, *(f"manual/{name}" for name in _MANUAL)]
    return order.index(article.name) if article.name in order else len(order), article.name


def _entries(articles: Iterable[Article]) -> list[dict[str, str]]:
    # The theme prints a title as it is.
    return [{escape(a.short, quote=False): f"{a.name}.md"} for a in articles]
