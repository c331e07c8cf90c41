"""The operation table's everyday jobs, in both languages, on a desktop and on a phone."""

import json

import pytest
from playwright.sync_api import expect

from reader import DESKTOP, LANGUAGES, PHONE

pytestmark = pytest.mark.xdist_group("site")

SPELLINGS = {
    "nn.Embedding": "embedding",
    "nn.Linear": "linear",
    "torch.matmul": "matmul",
    "F.softmax": "softmax",
    "Tensor.masked_fill": "masked_fill",
    "F.gelu()": "gelu",
    "torch.nn.functional.log_softmax": "log_softmax",
    'y = F.gelu(x, approximate="tanh")': "gelu.tanh",
    "scores.masked_fill_(mask == 0, -1e9)": "masked_fill",
    "nn.LayerNorm(768)": "layer_norm",
    "nn.BatchNorm2d": "batch_norm",
    "CrossEntropyLoss": "cross_entropy",
    "torch.optim.AdamW": "AdamW",
    "torch.linalg.norm": "linalg.norm",
    "torch.concat": "cat",
    "aten::add.Tensor": "add",
    "F.gelu（）": "gelu",
}
SILENT = {"values", "missing", "accepts", "shape"}


@pytest.fixture(params=LANGUAGES.values(), ids=LANGUAGES)
def home(request):
    return request.param


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def reader(request, read, home):
    reader = read(home + "ops/", viewport=request.param, has_touch=request.param is PHONE)
    yield reader
    # Leaving a page may cut its requests short.
    assert not reader.sideways() and [f for f in reader.faults if "failed: " not in f] == []


def shown(page):
    return page.locator(".asrun-rows tr:not([hidden]) > th > a").all_text_contents()


def rows_where(site, holds):
    rows = json.loads(site.file("ops/ops.json").read_text("utf-8"))["rows"]
    names = [
        row["name"]
        for row in rows
        if holds(row["programs"]["ops/candle"], row["programs"]["ops/burn"])
    ]
    assert 0 < len(names) < len(rows)
    return names


def tick(page, program, *choices):
    page.click(f".asrun-filter details:has([name=in-{program}]) summary")
    for choice in choices:
        page.check(f"[name=in-{program}][value={choice}]")


def test_the_filter_takes_any_spelling_and_offers_the_nearest(reader):
    page = reader.page
    for spelling, row in SPELLINGS.items():
        page.fill("[name=name]", spelling)
        assert row in shown(page) and len(shown(page)) < 15, spelling
    expect(page.locator(".asrun-none")).to_be_hidden()

    page.fill("[name=name]", "nn.Embeding")
    assert shown(page) == []
    page.locator(".asrun-none button").first.click()
    assert "embedding" in shown(page)
    assert "name=embedding" in page.url


def test_the_sites_search_leads_to_the_row(reader, site, home):
    page = reader.open(home + "tags/").page
    if page.viewport_size == PHONE:
        page.click(".md-header [for=__search]")
    links = page.locator(".md-search-result__link")
    for spelling, row in [*SPELLINGS.items(), ("nn.Embeding", "embedding")]:
        page.fill(".md-search__input", "")
        page.press(".md-search__input", "End")
        links.first.wait_for(state="detached")
        page.fill(".md-search__input", spelling)
        page.press(".md-search__input", "End")
        link = page.locator(f".md-search-result__link[href$='#row-{row.replace('.', '-')}']")
        expect(link, spelling).to_be_visible(timeout=60_000)
    page.press(".md-search__input", "Enter")
    page.wait_for_url(f"{site.url}{home}ops/#row-embedding")
    expect(page.locator("#row-embedding dt").first).to_be_visible()


def test_choices_combine(reader, site):
    page = reader.page
    page.select_option("[name=verdict]", "silent")
    assert shown(page) == rows_where(site, lambda c, b: SILENT & {*c["verdicts"], *b["verdicts"]})

    page.click(".asrun-filter [type=reset]")
    tick(page, "candle", "values", "error", "direct")
    tick(page, "burn", "same")
    assert shown(page) == rows_where(
        site,
        lambda candle, burn: (
            {"values", "error"} & {*candle["verdicts"]}
            and (candle["support"], burn["verdict"]) == ("direct", "same")
        ),
    )


def test_the_address_holds_the_filter(reader, site, home):
    page = reader.page
    everything = shown(page)
    page.locator("[name=name]").press_sequentially("max")
    named = shown(page)
    tick(page, "candle", "silent")
    silent = shown(page)
    assert len(everything) > len(named) > len(silent) > 0

    def agrees(name, ticked, rows):
        expect(page.locator("[name=name]")).to_have_value(name)
        expect(page.locator(".asrun-filter input:checked")).to_have_count(ticked)
        assert shown(page) == rows

    page.click(".asrun-groups a[href='#group-conv']")
    expect(page.locator("#group-conv")).to_be_in_viewport()
    expect(page.locator(".asrun-groups a[href='#group-optimizers']")).to_be_hidden()
    agrees("max", 1, silent)
    page.reload()
    agrees("max", 1, silent)
    page.click(".series-language")  # a new page at the same address, as for a shared link
    page.wait_for_url(lambda url: ("/zh/" in url) != bool(home))
    agrees("max", 1, silent)
    for state in (("max", 1, silent), ("max", 1, silent), ("max", 0, named), ("", 0, everything)):
        page.go_back()
        agrees(*state)


def test_a_filter_that_hides_the_linked_row_survives_a_reload(reader, home):
    page = reader.open(home + "ops/?verdict=nonsense#row-gelu").page
    expect(page.locator("#row-gelu dt").first).to_be_in_viewport()
    page.fill("[name=name]", "conv")
    page.reload()
    expect(page.locator("[name=name]")).to_have_value("conv")
    expect(page.locator("[name=name]")).to_be_in_viewport()


def test_an_opened_row_shows_its_inputs_and_a_program_to_paste(reader):
    page = reader.page
    assert not [url for url in reader.requests if "details." in url]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#row-conv2d summary")
    fed = page.locator("#row-conv2d .asrun-fed")
    expect(fed.first).to_contain_text("x f32 [")
    expect(fed.filter(has_text="weights f32").first).to_contain_text("[0.5, 0.75, 1.0")
    page.locator("#row-conv2d .asrun-copy").first.click()
    program = page.evaluate("navigator.clipboard.readText()")
    assert program.startswith("import torch") and "def wave(" in program and "F.conv2d(" in program

    page.select_option("[name=on-burn]", "lavapipe.debug")
    page.click("#row-gelu summary")
    expect(page.locator("#row-gelu .asrun-fed").first).to_contain_text("x f32 [")
    expect(page.locator("#row-gelu .asrun-examples pre").last).to_contain_text("fn main()")
    page.fill("[name=name]", "F.gelu")
    tick(page, "burn", "direct")
    page.evaluate("document.querySelectorAll('.asrun-rows tr[hidden]').forEach((r) => r.remove())")
    assert reader.barriers() == []
