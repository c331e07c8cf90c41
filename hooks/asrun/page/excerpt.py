"""Excerpts in Material's blog: a post is converted again, for a page that lists several."""

import re
from typing import Any

from markdown import Markdown

from asrun.page.render import Page


def is_excerpt(md: Markdown) -> bool:
    return "excerpt" in md.treeprocessors


def open_excerpt(md: Markdown, post: Page) -> Page:
    """Its ids differ from other excerpts', and its links lead to the whole post."""
    blog: Any = md.treeprocessors["excerpt"]
    file = blog.page.file
    return Page(
        post.evidence,
        post.language,
        post.name,
        post.source,
        views=post.views,
        anchors=dict(post.anchors),
        captions=post.captions,
        path=post.path,
        scope=file.src_uri,
        home=file.url_relative_to(blog.base.file),
    )


def with_footer(html: str, footer: str) -> str:
    """After the title, since the blog cuts the end off."""
    title = re.search(r"</h[1-6]>", html)
    at = title.end() if title else 0
    return html[:at] + footer + html[at:]
