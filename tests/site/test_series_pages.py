"""What surrounds an article, and the generated pages."""

import re
from urllib.parse import parse_qs, urljoin, urlsplit
from xml.etree import ElementTree

import pytest

from asrun.model.record import read_record
from project import REPO
from reader import DESKTOP, LANGUAGES, PAGES, PHONE, REPOSITORY, build, parse
from series.messages import gist

pytestmark = pytest.mark.xdist_group("site")
both = pytest.mark.parametrize("home", LANGUAGES.values(), ids=LANGUAGES)


def articles(site, home):
    own = [path for path in PAGES if path.startswith("zh/") == bool(home)]
    return [path for path in own if site.html(path).select(".series-byline")]


def test_the_byline_gives_the_version_that_ran_and_the_step(site):
    record = read_record(REPO / "experiments/records/p05/candle/sum.cpu.debug.txt")
    for path, step in (("p05/", "compute"), ("zh/p05/", "计算")):
        byline = site.html(path).select_one("h1 + .series-byline")
        version = record.versions["candle-core"]
        assert byline.select_one(".series-badge").text == f"candle-core {version}"
        assert [item.text for item in byline.select("[aria-current]")] == [step]


@both
def test_an_article_begins_with_the_two_calls_and_ends_with_what_ran(site, home):
    for path in set(articles(site, home)) - {f"{home}ops/"}:
        html = site.html(path)
        assert html.select_one(".series-ran a")["href"] == "#ran", path
        first = html.select_one(".series-byline").find_next_sibling()
        assert "series-pair" in first.get("class", ()), path
        assert len(first.find_all("div", recursive=False)) == 2, path
        assert html.select("article h2:not(#discussion)")[-1]["id"] == "ran", path


def test_the_byline_names_the_devices_that_ran_and_those_that_did_not(site):
    said = site.html("p05/").select_one(".series-ran").text
    assert said.startswith("Run on CPU, Arm (emulated) and AVX2. Partly run on CUDA. Not run: MPS")


def test_the_two_calls_stand_side_by_side_where_they_fit(read):
    page = read("p05/", viewport=DESKTOP).drawn().page
    wrong, right = page.locator(".series-pair > div").all()
    assert wrong.bounding_box()["y"] == right.bounding_box()["y"] < DESKTOP["height"]
    page.set_viewport_size(PHONE)
    assert wrong.bounding_box()["x"] == right.bounding_box()["x"]


@both
def test_the_home_page_offers_every_path_in_one_screen(read, site, home):
    reader = read(home, viewport=DESKTOP)
    offered = {urljoin(home, a["href"]) for a in site.html(home).select(".series-paths a")}
    assert offered == {p for p in articles(site, home) if site.html(p).select(".series-steps")}
    boxes = [link.bounding_box() for link in reader.page.locator(".series-paths a").all()]
    assert max(box["y"] + box["height"] for box in boxes) < DESKTOP["height"]
    assert reader.barriers() == []


@both
def test_next_leads_through_every_page(site, home):
    seen = [home]
    while link := site.html(seen[-1]).select_one(".md-footer__link--next"):
        seen.append(urljoin(seen[-1], link["href"]))
    assert sorted(seen) == sorted(p for p in PAGES if p.startswith("zh/") == bool(home))


@both
def test_the_feed_lists_every_article(site, home):
    link = site.html(home + "p05/").select_one("link[type='application/atom+xml']")
    feed = ElementTree.parse(site.file(urljoin(home + "p05/", link["href"])))
    titles = {
        e.find("{*}link").get("href"): e.findtext("{*}title") for e in feed.findall("{*}entry")
    }
    assert set(titles) == {site.url + path for path in articles(site, home)}
    assert titles[site.url + home + "p05/"] == site.html(home + "p05/").h1.text.rstrip("¶")


@both
def test_the_error_index_leads_to_every_failure_that_is_shown(site, home):
    index = {
        (urljoin(home + "errors/", link["href"]), item.samp.text)
        for item in site.html(home + "errors/").select(".series-failures li")
        for link in item.select("a")
    }
    assert (f"{home}p05/#output-p05-candle-sum", "attempt to add with overflow") in index
    assert any(url.startswith(f"{home}p07/#") and "[E0277]" in text for url, text in index)
    assert any(url.startswith(f"{home}p07/#") and "narrow invalid" in text for url, text in index)
    assert any(url.startswith(f"{home}ops/#") and "contiguous" in text for url, text in index)
    for path in articles(site, home):
        messages = [text for url, text in index if url.startswith(path)]
        for block in site.html(path).select(".asrun-output:not(.asrun-ok)"):
            printed = read_record(REPO / "experiments/records" / block["data-record"]).output
            assert any(gist(text) in gist(printed) for text in messages), block["data-record"]


def test_the_error_index_lists_a_failure_once_and_says_where_it_occurs(site):
    def only(words, home=""):
        items = site.html(home + "errors/").select(".series-failures li")
        [item] = [item for item in items if re.search(words, item.samp.text, re.DOTALL)]
        return item.small and item.small.text

    assert only("'Add'.*not on the same device(?!.*incompatible)") is None
    assert only("AlreadyInitialized") is None
    assert only("cube.bf16") == "Only: lavapipe (software GPU)"
    assert only("cube.bf16", "zh/") == "仅见于：lavapipe 软件 GPU"
    assert only(r"buffer of size 6 .* \[2, 2\]") == "Only: candle-core 0.11.1"
    assert only("cannot seed the CPU") == "Only: CPU, Arm (emulated) and AVX2"
    assert only("attempt to add with overflow") == "Only: CPU and Arm (emulated); debug"


def test_the_device_page_counts_the_records(site):
    table = site.html("devices/").select(".series-devices tbody tr")
    rows = {row.th.code.text: row.td.text.split() for row in table}
    records = [path.name.split(".") for path in REPO.glob("experiments/records/**/*.txt")]
    count = str(sum("cpu" in name for name in records))
    assert rows["cpu"] == [count, "of", count]
    assert rows["cuda"][0] == str(
        sum("cuda" in name and "cpu" not in name and len(name) > 2 for name in records)
    )
    assert "candle-core 0.11.0 and 0.11.1" in site.html("devices/").select_one("tbody tr").text
    assert all("NVIDIA H100" in site.html(path).text for path in ("devices/", "zh/devices/"))
    assert "metal" in [code.text for code in site.html("devices/").select(".series-coverage code")]
    pages = site.html("devices/").select(".series-experiments tbody th")
    assert pages and all(page.a and "manual" not in page.a["href"] for page in pages)


def test_the_language_switch_keeps_the_place(read, site):
    page = read("p05/").drawn().page
    page.evaluate("document.getElementById('cure').scrollIntoView(); scrollBy(0, -90)")
    page.click(".series-language")
    page.wait_for_url(site.url + "zh/p05/#cure")
    page.wait_for_function(
        """!document.querySelector('.series-diagram pre')
        && Math.abs(document.getElementById('cure').getBoundingClientRect().top - 60) < 60"""
    )


def test_a_missing_page_answers_in_both_languages(read, site):
    reader = read("zh/no/such/page/", viewport=PHONE)
    assert reader.page.locator("h2").all_inner_texts() == ["Page not found", "页面不存在"]
    links = reader.page.eval_on_selector_all("a", "links => links.map((link) => link.href)")
    assert links == [site.url + path for path in ("", "errors/", "zh/", "zh/errors/")]
    assert not reader.sideways() and reader.barriers() == []


def test_both_languages_share_a_thread(site):
    [url] = {
        site.html(path).select_one("#discussion + p a")["href"] for path in ("p05/", "zh/p05/")
    }
    assert url.startswith(f"{REPOSITORY}/discussions?")
    assert parse_qs(urlsplit(url).query) == {"discussions_q": ["in:title p05"]}


def small_site(tmp_path, front, en="", zh=""):
    (docs := tmp_path / "docs").mkdir()
    for language, text in (("en", en), ("zh", zh)):
        (docs / f"index.{language}.md").write_text("# Home\n\n<!-- series: paths -->\n")
        page = f"---\ndate: 2026-01-02\n{front}\n---\n\n# A <b>long</b> title\n\n{text}\n"
        (docs / f"new.{language}.md").write_text(page, "utf-8")
    return build(tmp_path / "site", f"docs_dir: {docs.as_posix()}")


def test_a_new_page_needs_only_its_front_matter(tmp_path):
    front = "short: New\npaths: { training: [loss], tensor: [create] }"
    en, zh = ("> [!TIP]\n> " + text for text in ("word " * 600, "张量" * 600))
    small_site(tmp_path, front, en, zh).expect(0)
    for home, section, callout, minutes in (("", "Training", "Tip", 3), ("zh", "训练", "提示", 4)):
        page = parse(tmp_path / "site" / home / "new/index.html")
        [entry] = page.select(".md-nav--primary .md-nav__item--section")
        assert entry.label.text.strip() == section and entry.a.text.strip() == "New"
        assert page.select_one(".admonition-title").text == callout
        assert re.findall(r"\d+", page.select_one(".series-minutes").text) == [str(minutes)]
        assert not page.select("#discussion, .md-source")  # no repository is configured
        links = parse(tmp_path / "site" / home / "index.html").select(".series-paths a")
        assert [link["href"] for link in links] == ["new/", "new/"]


@pytest.mark.parametrize(
    ("front", "message"),
    [
        ("paths: { tensor: [compte] }", "compute"),
        ("tags: candle", "$.tags"),
        ("libraries: { candle: p05/candel }", "p05/candle"),
        ("crates: [p05/torch]", "not a crate's program"),
    ],
)
def test_bad_front_matter_is_named(tmp_path, front, message):
    small_site(tmp_path, front).expect(1, "new.en.md", message)
