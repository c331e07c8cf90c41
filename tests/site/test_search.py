"""Searching as readers do: a name, a code, a pasted message, a few words."""

import pytest

from reader import LANGUAGES

pytestmark = pytest.mark.xdist_group("site")

# Each with the pages that answer it.
QUERIES = {
    "en": {
        "sum_all": "p05 reductions",
        "E0277": "p07",
        "panicked at src/cpu/kernels.rs:44:13: attempt to add with overflow": "p05",
        "narrow invalid args start + len > dim_len: [1, 77], dim: 1, start: 0, len:128": "p07",
        "shape mismatch in add, lhs: [32, 768], rhs: [768]": "p01",
        "The inner dimension of matmul should be the same, but got 64 and 32.": "checks",
        "set_seed": "p04",
        "half precision": "p06",
        "max_pool2d gradient": "p12",
        "vf.neg": "ascend",
        "no method named `cumprod` found": "errors",
    },
    "zh": {
        "sum_all": "p05 reductions",
        "error[E0277]: the trait bound `Tensor: IndexOp<(RangeFull, isize)>`": "p07",
        "cannot seed the CPU rng with set_seed": "p04",
        "掩码求和": "p05",
        "广播": "p01",
        "整数运算": "p02",
        "半精度": "p06",
        "昇腾取负": "ascend",
        "梯度是None": "p11",
        "把模型移植到 burn": "p14",
    },
}


PORTS = "minilm resnet gpt2 checkpoints recurrent training building".split()


def results(page, query):
    links = page.locator(".md-search-result__link")
    for text, state in (("", "detached"), (query, "attached")):
        page.fill(".md-search__input", text)
        page.press(".md-search__input", "End")
        links.first.wait_for(state=state)
    return links.evaluate_all("links => links.map((link) => link.href)")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_first_result_is_the_right_page(read, site, language):
    home = LANGUAGES[language]
    reader = read(home + "tags/")
    page, first = reader.page, {}
    for query in QUERIES[language]:
        urls = results(page, query)
        assert {url.startswith(site.url + "zh/") for url in urls} == {language == "zh"}
        first[query] = urls[0].removeprefix(site.url + home).partition("/")[0]
    assert {q: name for q, name in first.items() if name not in QUERIES[language][q].split()} == {}
    assert reader.barriers() == [] and reader.faults == []
    page.press(".md-search__input", "Enter")
    page.wait_for_url(f"{site.url}{home}{first[query]}/**")


@pytest.mark.parametrize("home", LANGUAGES.values())
def test_each_error_of_a_port_finds_a_page_that_shows_it(read, site, home):
    shown = {
        " ".join(item.samp.text.split()): {link["href"].split("/")[1] for link in item.select("a")}
        for item in site.html(home + "errors/").select(".series-failures li")
    }
    assert set(PORTS) <= set().union(*shown.values())
    page, astray = read(home + "tags/").page, {}
    for message, pages in shown.items():
        if pages & set(PORTS):
            first = results(page, message)[0].removeprefix(site.url + home).partition("/")[0]
            if first not in pages:
                astray[message] = first
    assert astray == {}
