"""Printed text as Markdown, where the author asks for that."""

from collections.abc import Callable

from markupsafe import Markup


def rendered(text: str, link: Callable[[str], str]) -> Markup:
    """Apart from the page's own Markdown, so that no snippet, directive or HTML in it acts."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    blocks = parser.parse(text)
    for token in (inner for block in blocks for inner in block.children or ()):
        for key in token.attrs.keys() & {"href", "src"}:
            token.attrs[key] = link(str(token.attrs[key]))
    return Markup(parser.renderer.render(blocks, parser.options, {}))
