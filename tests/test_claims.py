import pytest

from project import GPU

SOURCE = """
print("total: 290")
print("loss: 1.5e-1")
print("shape: [2, [3, -4.0], NaN]")
print("type: U8")
print("flag: True")
"""
TOTAL = 'value("e/py", "total")'


def page(claims):
    return "\n\n".join(f"Text{{{{ claim({claim}) }}}}." for claim in claims)


@pytest.fixture
def site(project):
    project.write({"experiments/asrun.toml": GPU + "[devices.twin]"})
    return project.script(SOURCE, 'devices = ["cpu", "twin", "gpu"]')


def test_true_claims_are_marked(site):
    claims = [
        f"{TOTAL} == 290",
        f"0 < {TOTAL} % 256 <= 34 and not {TOTAL} == 34",
        'close(value("e/py", "loss"), 0.150001) and not close(value("e/py", "loss"), 0.16)',
        'value("e/py", "shape")[1] == [3, -4] and isnan(value("e/py", "shape") | last)',
        'close(value("e/py", "shape"), [2, [3, -4], nan])',
        'value("e/py", "type") in ["U8", "U32"] and value("e/py", pattern="U(\\\\d)") == 8',
        '"type: U8" in output("e/py") and "print" in code("e/py")',
        'output("e/py", start="flag").startswith("flag")',
        'outcome("e/py") == "ok" and same("e/py", device=["cpu", "twin"])',
        'version("e/py", "python").split(".")[0] == "3"',
    ]
    site.build(page(claims)).expect(0)
    assert len(site.page().select(".asrun-verified")) == len(claims)


def test_no_claim_passes_by_accident(site):
    faults = {
        f"{TOTAL} == 34": "value('e/py', 'total') is 290",
        f'{TOTAL} != "290"': "compares a number with text",
        'value("e/py", "type") != 8': "compares text with a number",
        'value("e/py", "flag") != true': "compares text with a boolean",
        f'{TOTAL} not in ["290"]': "compares a number with text",
        f'{TOTAL} not in output("e/py")': "expected text, found a number",
        'value("e/py", "type") > "A"': "expected a number, found text",
        TOTAL: "must be true or false",
        f"not {TOTAL}": "expected a boolean",
        f'{TOTAL} == 290 or value("e/py", "totl") == 1': "Did you mean 'total'",
        'outcome("e/py") != "panics"': "Did you mean 'panic'",
        'same("e/py", device="cpu")': "nothing to compare",
        '"" in output("e/py")': "empty text",
        'value("e/py", "type") | int == 0': "cannot work this out",
        f"{TOTAL} / 0 == 1": "cannot work this out",
        "1 == 1": "reads no record",
        'output("e/py").__class__ == 1': "cannot hold this kind",
        f"{TOTAL} = 290": "malformed directive",
    }
    output = site.build(page(faults)).expect(1).output
    reports = {int(part.partition(":")[0]): part for part in output.split("docs/index.md:")[1:]}
    for number, message in enumerate(faults.values()):
        assert message in reports[1 + 2 * number]


def test_recording_again_cannot_make_a_false_claim_pass(site):
    site.build(page([f"{TOTAL} == 290"])).expect(0)
    site.edit("experiments/e.py", "290", "300")
    site.asrun("record").expect(0)
    site.build().expect(1, "docs/index.md:1", "== 290", "is false", "is 300")


def test_a_claim_that_needs_a_missing_cell_is_unverified_under_not_too(site):
    missing = ['value("e/py", "total", device="gpu") == 1', 'same("e/py")']
    missing += ['"x" in output("e/py", device="gpu")', 'outcome("e/py", device="gpu") == "ok"']
    site.build(page([*missing, *(f"not ({claim})" for claim in missing)])).expect(0)
    assert len(site.page().select(".asrun-unverified")) == 8
    assert not site.page().select(".asrun-verified")


@pytest.mark.parametrize("way", ["click", "tap", "keyboard"])
def test_a_mark_opens_its_evidence_without_javascript(site, browser, way):
    site.build(page([f"{TOTAL} == 290"]) + '\n\n{{ output("e/py") }}').expect(0)
    with browser.new_context(has_touch=True, java_script_enabled=False) as context:
        tab = context.new_page()
        tab.route("http*://**", lambda route: route.abort())  # the default theme asks a CDN
        tab.goto((site.root / "site/index.html").as_uri())
        mark, evidence = tab.locator(".asrun-claim"), tab.locator(".asrun-evidence")
        assert not evidence.is_visible()
        mark.press("Enter") if way == "keyboard" else getattr(mark, way)()
        assert evidence.is_visible()
        assert "290" in evidence.inner_text() and "Not checked on GPU" in evidence.inner_text()
        assert tab.locator(evidence.locator("a").first.get_attribute("href")).count() == 1
