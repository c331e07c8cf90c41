"""Picking a parity table's variants, in Chromium."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from project import Project
from test_variants import lamp_in

TABLE = """
{{ parity("e/ref", "e/lamp", device="cpu", variants=true, notes={"gelu": "As designed."}) }}
"""
NAMED = """
{{ parity("e/ref", "e/lamp", device="cpu", variants=true, json="named.json",
    labels={"@grad": 'the "slope"'}) }}
"""
CONFIG = "site_name: T\nsite_url: %s\ntheme: {name: material, font: false, features: [%s]}\n"
I18N = "i18n: {languages: [{locale: en, name: e, default: true}, {locale: zh, name: z}]}"
SHOW, DIFFER = "Show lamp on", "Only rows where lamp differs from"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """In two languages, and under `instant/` with Material's instant navigation."""
    project = lamp_in(Project(tmp_path_factory.mktemp("picker")))
    project.edit("experiments/e.toml", "[ref]", '[ref]\ndevices = ["cpu", "arm"]')
    handler = partial(SimpleHTTPRequestHandler, directory=project.root / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        project.url = f"http://127.0.0.1:{server.server_port}/"
        config = CONFIG % (project.url, "") + f"plugins: [asrun, {I18N}]"
        pages = {"docs/t.md": TABLE, "docs/named.md": NAMED}
        project.write({"mkdocs.yml": config, **pages}).build("[go](t.md)").expect(0)
        config = CONFIG % (f"{project.url}instant/", "navigation.instant")
        project.write({"mkdocs.yml": config + "plugins: [asrun]\nsite_dir: site/instant"})
        project.build().expect(0)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield project
        server.shutdown()


@pytest.fixture
def tab(browser):
    with browser.new_context(viewport={"width": 360, "height": 700}) as context:
        tab, faults = context.new_page(), []
        tab.on("pageerror", lambda error: faults.append(error))
        yield tab
        assert not faults


def rows(tab):
    return tab.locator(".asrun-rows th a:visible")


def verdict(tab, row):
    return tab.locator(f"#row-{row} [data-side=lamp] [data-is]")


def results(tab, row):
    tab.locator(f"#row-{row} details").evaluate("details => details.open = true")
    tab.locator(f"#row-{row} dt").first.wait_for()
    return tab.locator(f"#row-{row} dl > *").all_text_contents()


def test_a_pick_by_keyboard_survives_reload_and_back(site, tab):
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(f"{site.url}t/", wait_until="networkidle")
    assert not [url for url in asked if "variants." in url or "details." in url]
    usual = {row: results(tab, row) for row in ("gelu", "index", "noise", "resize")}
    assert tab.get_by_label(SHOW).locator("option").all_inner_texts() == [
        "CPU",
        "GPU",
        "Arm (emulated)",
    ]
    expect(tab.locator(".asrun-unrecorded")).to_have_text("Not recorded: lamp on far.")

    tab.get_by_label(SHOW).focus()
    tab.keyboard.press("ArrowDown")
    for _ in range(2):
        expect(verdict(tab, "gelu")).to_have_text("other values grad")
        expect(verdict(tab, "host")).to_have_text("not recorded")
        expect(tab.locator("#row-gelu td > p")).to_have_text(
            [
                "lamp on GPU, against CPU: other values grad",
                "The notes below describe the default choice.",
                "As designed.",
            ]
        )
        assert "lamp (GPU) panic <i>no</i>" in results(tab, "resize")
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
        tab.reload()

    tab.go_back()
    expect(verdict(tab, "gelu")).to_have_text("same")
    expect(tab.get_by_label(SHOW)).to_have_value("cpu")
    tab.go_forward()
    expect(verdict(tab, "index")).to_have_text("no error")
    tab.get_by_label(SHOW).select_option("cpu")
    expect(verdict(tab, "index")).to_have_text("same")
    assert {row: results(tab, row) for row in usual} == usual
    assert "?" not in tab.url


def test_readers_list_the_rows_that_differ_between_any_two(site, tab):
    tab.goto(f"{site.url}t/?on-lamp=arm")
    tab.get_by_label(DIFFER).select_option("cpu")
    expect(rows(tab)).to_have_text(["op3"])
    tab.get_by_label(DIFFER).select_option("gpu")
    expect(rows(tab)).to_have_text(["gelu", "resize", "index", "host"])
    expect(tab.locator("#row-index .asrun-change [data-is]")).to_have_text("fails only here")
    expect(tab.locator("#row-host .asrun-change [data-is]")).to_have_text("unverified")
    tab.get_by_label("Name or call").fill("ize")
    expect(tab.locator("output")).to_have_text("1 of 27 rows")

    tab.goto(tab.url.replace("/t/", "/zh/t/"))
    expect(rows(tab)).to_have_text(["resize"])
    tab.locator(".asrun-filter [name=name]").fill("")
    expect(rows(tab)).to_have_count(4)
    expect(tab.locator("#row-resize .asrun-change")).to_contain_text("Arm（模拟）")
    expect(tab.locator("#row-resize .asrun-change [data-is]")).to_have_text("仅此处不报错 empty")

    tab.evaluate("location.hash = 'row-op7'")
    expect(tab.locator("#row-op7 dl")).to_be_visible()
    assert tab.url.endswith("?on-lamp=arm#row-op7")


def test_the_reference_has_variants_too_and_no_server_is_needed(site, tab):
    url = (site.root / "site/t/index.html").as_uri()
    tab.goto(f"{url}?on-ref=arm")
    expect(verdict(tab, "op3")).to_have_text("other values")
    tab.get_by_label(SHOW).select_option("arm")
    expect(verdict(tab, "op3")).to_have_text("same")


def test_a_pick_that_cannot_be_shown_says_so(site, tab):
    tab.goto(f"{site.url}t/?on-lamp=far")
    expect(tab.locator(".asrun-picker [role=status]")).to_contain_text("is not recorded")
    tab.route("**/variants.*", lambda route: route.abort())
    tab.get_by_label(SHOW).select_option("gpu")
    expect(tab.locator(".asrun-picker [role=status]")).to_contain_text("could not be loaded")
    expect(tab.get_by_label(SHOW)).to_have_value("cpu")
    expect(verdict(tab, "gelu")).to_be_visible()

    tab.unroute("**/variants.*")
    tab.get_by_label(SHOW).select_option("gpu")
    expect(verdict(tab, "gelu")).to_have_text("other values grad")


def test_details_that_cannot_be_loaded_say_so_and_are_tried_again(site, tab):
    tab.route("**/details.*", lambda route: route.abort())
    tab.goto(f"{site.url}t/#row-op7")
    expect(tab.locator("#row-op7 [role=alert]")).to_contain_text("could not be loaded")
    tab.unroute("**/details.*")
    assert results(tab, "op8")


def test_details_that_arrive_late_leave_a_pick_alone(site, tab):
    held = []
    tab.route("**/details.*", lambda route: held.append(route))
    tab.goto(f"{site.url}t/")
    with tab.expect_request("**/details.*"):
        tab.click("#row-resize summary")
    tab.get_by_label(SHOW).select_option("gpu")
    expect(verdict(tab, "gelu")).to_have_text("other values grad")
    held[0].continue_()
    assert results(tab, "op8")
    assert "lamp (GPU) panic <i>no</i>" in results(tab, "resize")


def test_instant_navigation_keeps_the_pick(site, tab):
    tab.goto(f"{site.url}instant/", wait_until="networkidle")
    tab.evaluate("window.kept = true")
    tab.click("article a")
    tab.get_by_label(SHOW).select_option("gpu")
    expect(verdict(tab, "gelu")).to_have_text("other values grad")
    tab.click("#row-gelu th a")
    expect(tab.locator("#row-gelu dl")).to_be_visible()
    assert tab.url.endswith("?on-lamp=gpu#row-gelu")
    tab.go_back()
    tab.go_back()
    expect(verdict(tab, "gelu")).to_have_text("same")
    assert tab.evaluate("window.kept")


def test_without_scripts_the_default_table_reads(site, browser):
    with browser.new_context(java_script_enabled=False) as context:
        tab = context.new_page()
        tab.goto(f"{site.url}t/?on-lamp=gpu")
        assert rows(tab).count() == 27
        assert verdict(tab, "gelu").inner_text() == "same"
        assert not tab.locator("select:visible").count()


def test_inputs_go_by_their_labels_also_after_a_pick(site, tab):
    tab.goto(f"{site.url}named/")
    assert 'the "slope"' in results(tab, "gelu")
    tab.get_by_label(SHOW).select_option(label="GPU")
    expect(verdict(tab, "gelu")).to_have_text('other values the "slope"')
    assert {"plain", 'the "slope"'} <= set(results(tab, "gelu"))
    assert "slope" not in site.read("site/named/named.json")
