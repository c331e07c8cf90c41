"""Printed text as Markdown, where the author asks for that."""

from markupsafe import Markup


def rendered(text: str) -> Markup:
    """Apart from the page's own Markdown, so that no snippet, directive or HTML in it acts."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return Markup(parser.render(text))
