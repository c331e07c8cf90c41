"""What holds for every page, in both languages."""

from urllib.parse import unquote, urldefrag, urljoin

import pytest

from project import REPO
from reader import DESKTOP, LANGUAGES, NAMES, PAGES, PHONE, Reader, gzipped, ids

pytestmark = pytest.mark.xdist_group("site")
BUDGET = 150_000
# The other rules judge the markup, which is the same in light and dark.
BY_APPEARANCE = ("color-contrast", "link-in-text-block", "scrollable-region-focusable")
every_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: f"/{path}")


@pytest.fixture(scope="module")
def reader(browser, site):
    """One tab for all pages: a new one costs more than most of them."""
    with browser.new_context(has_touch=True, color_scheme="light") as context:
        # The theme remembers the colours.
        context.add_init_script("if (location.host) localStorage.clear()")
        yield Reader(context, site)


@every_page
def test_in_a_browser(reader, site, path):
    """One visit serves all these checks, since loading is most of their time."""
    page, html = reader.page, site.html(path)
    page.set_viewport_size(PHONE)
    reader.open(path).drawn()
    assert page.locator("body[data-md-color-scheme=default]").count()

    diagrams, formulas = len(html.select(".mermaid")), len(html.select(".arithmatex"))
    assert page.locator(".series-diagram svg[aria-roledescription]").count() == diagrams
    assert not page.locator("svg[aria-roledescription=error]").count()
    assert page.locator(".arithmatex .katex").count() == formulas
    assert not page.locator(".katex-error, .katex [mathcolor='#cc0000']").count()

    loaded = list(reader.requests)  # a table's details come only when a row is opened
    assert not reader.sideways()
    assert reader.broken_words() == []
    assert reader.smallest_text_in_a_diagram() >= 11
    page.evaluate("document.querySelectorAll('article details').forEach((d) => (d.open = true))")
    assert not reader.sideways()
    page.evaluate("document.querySelectorAll('article details').forEach((d) => (d.open = false))")
    assert reader.barriers() == []

    page.set_viewport_size(DESKTOP)
    assert reader.broken_words() == []
    if not path.startswith("zh/"):  # a translation has the same colours
        page.dispatch_event(".md-header [for=__palette_1]", "click")
        page.wait_for_selector("body[data-md-color-scheme=slate]", state="attached")
        assert reader.barriers(*BY_APPEARANCE) == []

    assert reader.faults == []
    assert [url for url in reader.requests if not url.startswith(site.url)] == []
    assert any("vendor/mermaid" in url for url in reader.requests) == bool(diagrams)
    assert any("vendor/katex" in url for url in reader.requests) == bool(formulas)
    if not diagrams and not formulas:
        files = {site.file(url) for url in loaded if "search_index" not in url}
        assert sum(map(gzipped, files)) <= BUDGET


@every_page
def test_links_and_anchors_lead_somewhere(site, path):
    links = site.html(path).select("[href], [src]")
    assert links
    for link in links:
        url, anchor = urldefrag(urljoin(site.url + path, link.get("href") or link.get("src")))
        if url.startswith(urljoin(site.url, "/")):
            assert url.startswith(site.url), f"{url} leaves the sub-path"
            assert site.file(url).is_file(), url
            assert not anchor or unquote(anchor) in ids(site.file(url)), f"{url}#{anchor}"


@every_page
def test_has_a_title_a_description_and_one_place_in_the_navigation(site, path):
    html = site.html(path)
    assert html.html["lang"] == ("zh" if path.startswith("zh/") else "en")
    description = html.select_one("meta[name=description]")
    assert set(description.attrs) == {"name", "content"}
    for text in (html.title.text, description["content"]):
        assert text.strip() and "{{" not in text
    assert len(html.select(".md-nav--primary a.md-nav__link--active")) == 1


def test_a_chinese_page_has_no_label_of_the_english_one(site):
    def labels(home):
        parts = site.html(f"{home}p05/").select("[title], [aria-label]")
        return {part.get(name, "") for part in parts for name in ("title", "aria-label")}

    assert {label for label in labels("") & labels("zh/") if " " in label} == set()


def test_every_page_is_translated():
    """Otherwise the English page would be published under /zh/, unnoticed."""
    sources = [REPO / f"docs/{name}.{language}.md" for name in NAMES for language in LANGUAGES]
    assert [source.name for source in sources if not source.exists()] == []


def test_the_build_uses_no_network(site):
    assert "network:" not in site.log
