"""How the evidence reads: on the series, and on MkDocs' default theme."""

import sys
from pathlib import Path

import pytest

from asrun.model.record import read_record
from project import REPO, wait_for
from reader import PAGES, PHONE

pytestmark = pytest.mark.xdist_group("site")


def test_markup_changes_no_printed_text(site):
    blocks = [block for path in PAGES for block in site.html(path).select(".asrun-output:has(pre)")]
    assert blocks
    for block in blocks:
        record = read_record(REPO / "experiments/records" / block["data-record"])
        assert f"\n{block.pre.text}\n" in f"\n{record.output}"


def test_cells_that_differ_stand_side_by_side(read):
    page = read("p05/").drawn().page
    debug, release = page.locator("#output-p05-candle-sum .asrun-output").all()
    assert debug.bounding_box()["y"] == release.bounding_box()["y"]
    assert [text.split(":")[0] for text in release.locator("mark").all_inner_texts()] == [
        "total",
        "total type",
    ]


def test_a_claim_opens_by_touch_pointer_and_keyboard(read):
    reader = read("p05/", viewport=PHONE, has_touch=True).drawn()
    page = reader.page
    mark, evidence = page.locator(".asrun-claim").first, page.locator(".asrun-evidence").first
    for press in (mark.tap, mark.click, lambda: mark.press("Enter")):
        evidence.wait_for(state="hidden")
        press()
        evidence.wait_for()
        box = evidence.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= PHONE["width"]
        page.keyboard.press("Escape")
    mark.click()
    assert reader.barriers() == []
    evidence.locator("a").first.click()
    page.wait_for_url("**/#output-p05*")
    evidence.wait_for(state="hidden")


def test_code_and_commands_are_copied(read):
    page = read("p05/", permissions=["clipboard-read", "clipboard-write"]).drawn().page
    code = page.locator("#code-p05-candle-sum")
    code.locator("button").click()
    source = code.locator("code").text_content()
    wait_for(lambda: page.evaluate("navigator.clipboard.readText()") == source)
    block = page.locator("#output-p05-candle-sum .asrun-ok")
    block.locator("summary").click()
    block.locator(".asrun-copy").first.click()
    block.get_by_text("Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == (
        "(cd crates/pita-t && ASRUN_DEVICE=cpu cargo run -q --locked --release "
        "--bin p05_intsum -- sum)"
    )


def test_a_copied_backtrace_has_its_folded_frames(read):
    page = read("checks/", permissions=["clipboard-read", "clipboard-write"]).drawn().page
    block = page.locator(".asrun-output:has(.asrun-frames)").first
    printed = block.locator("pre > code").text_content()
    assert printed != block.locator("pre > code").inner_text()
    block.locator("pre button").click()
    wait_for(lambda: page.evaluate("navigator.clipboard.readText()") == printed, 20)
    page.evaluate("navigator.clipboard.writeText('')")
    block.locator("pre > code").select_text()
    page.keyboard.press("Control+c")
    wait_for(lambda: page.evaluate("navigator.clipboard.readText()") == printed, 20)


def test_only_a_claim_on_runs_looks_like_a_tick(read):
    page = read("manual/directives/").page
    look = """(part, side) => {
      const { color, maskImage } = getComputedStyle(part, side);
      return [color, maskImage];
    }"""
    tick = page.locator(".asrun-verified:not(.asrun-read)").first.evaluate(look, "::after")
    quotation = page.locator(".asrun-claim.asrun-read").first.evaluate(look, "::after")
    exit_zero = page.locator(".asrun-output.asrun-ok .asrun-ending").first.evaluate(
        look, "::before"
    )
    assert len({*tick, *quotation, *exit_zero}) == 6


def test_evidence_is_readable_without_scripts(read):
    page = read("checks/", java_script_enabled=False).page
    page.locator(".asrun-claim").first.click()
    assert page.locator(".asrun-evidence").first.is_visible()
    page.keyboard.press("Escape")
    assert page.locator(".asrun-own").first.is_visible()
    fold = page.locator(".asrun-frames").first
    assert not fold.locator(".asrun-aside").first.is_visible()
    fold.locator("summary").click()
    assert fold.locator(".asrun-aside").first.is_visible()


def test_print_is_dark_on_light_unfolded_and_uncut(read):
    page = read("checks/", viewport={"width": 680, "height": 960}, color_scheme="dark").drawn().page
    page.emulate_media(media="print")
    code = page.locator(".asrun pre > code")
    assert not code.evaluate_all("all => all.some((code) => code.scrollWidth > code.clientWidth)")
    assert code.first.evaluate("code => getComputedStyle(code).color") == "rgb(36, 41, 47)"
    assert page.locator(".asrun-frames .asrun-aside").first.evaluate("e => e.checkVisibility()")


def test_only_the_differing_words_are_marked(project):
    project.write({"experiments/asrun.toml": '[devices.other]\nprobe = ["true"]\n'})
    source = """
        import os
        print("same: 1")
        print("total: <a>", 1.5 if os.environ["ASRUN_DEVICE"] == "cpu" else 2.5, "of 9")
    """
    project.script(source, 'devices = ["cpu", "other"]').build('{{ output("e/py") }}').expect(0)
    assert [mark.text for mark in project.page().select("mark")] == ["1.5", "2.5"]


def test_a_traceback_folds_the_library_and_keeps_the_script(project):
    project.script('import json\njson.loads("{")', 'expect = "error"')
    project.build('{{ output("e/py") }}').expect(0)
    pre = project.page().pre
    assert pre.text + "\n" == project.output("e/py/cpu")
    assert "e.py" in pre.select_one(".asrun-own").text
    assert "decoder.py" in pre.details.text and "e.py" not in pre.details.text
    assert not pre.details.select(".asrun-alarm")


@pytest.mark.parametrize("language", ["py", "rs"])
def test_the_command_prints_what_the_page_shows(project, language):
    settings = 'args = ["a b", "$HOME"]\nenv = { WORD = "it\'s" }'
    if language == "py":
        project.script('import os, sys\nprint(sys.argv[1:], os.environ["WORD"])', settings)
    else:
        shown = 'std::env::args().nth(2), std::env::var("WORD"), cfg!(debug_assertions)'
        source = f'fn main() {{ println!("{{:?}}", ({shown})); }}'
        project.crate(source, f'{settings}\nbuilds = ["release"]')
    project.build(f'{{{{ output("e/{language}") }}}}').expect(0)
    page = project.page()
    path = f"{Path(sys.executable).parent}:{project.env['PATH']}"
    ran = project.run("sh", "-c", page.select_one(".asrun-command code").text, PATH=path)
    assert ran.expect(0, "$HOME", "it's").output == page.pre.text + "\n"


def test_the_default_theme_colours_source_and_failures(project, browser):
    project.write(
        {"mkdocs.yml": project.read("mkdocs.yml") + "theme: {name: mkdocs, highlightjs: false}"}
    )
    project.script('raise ValueError("no")', 'expect = "error"')
    project.build('{{ code("e/py") }}\n\n{{ output("e/py") }}').expect(0)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((project.root / "site/index.html").as_uri())
        colour = "element => getComputedStyle(element).color"
        parts = (".asrun-code code", ".asrun-code .k", ".asrun-code .s2", ".asrun-alarm")
        assert len({page.locator(part).first.evaluate(colour) for part in parts}) == len(parts)
