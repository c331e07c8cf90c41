"""Blocks fit their site: marked lines, annotations, captions and the themes."""

import re

import markdown
import pytest
from playwright.sync_api import expect

from asrun.extension import AsrunExtension
from project import GPU, MKDOCS, wait_for
from test_parity import printing, programs
from test_serve import fetch, serving

SCRIPT = f"""
    import os, sys
    # ANCHOR: sum
    numbers = [1, 2, 3]  # (1)!
    note = "<b>{"long " * 40}"
    print("total:", sum(numbers))  # Adds them (2)
    # ANCHOR_END: sum
    if sys.argv[1] == "where":
        print(os.environ["ASRUN_DEVICE"])
"""
SETTINGS = 'devices = ["cpu", "gpu"]\ncases.sum = {}\ncases.where = {}'
NOTES = "\n\n1. Any **list** will do.\n2. Second.\n\n"
BARE = MKDOCS.replace("hooks:", "# hooks:").replace("[]", "[asrun: {captions: false}]")
# Of each element that holds text of its own.
SMALLEST = """blocks => Math.min(...blocks.flatMap((block) => [...block.querySelectorAll("*")])
  .filter((one) => [...one.childNodes].some((node) => node.nodeType == 3 && node.data.trim()))
  .map((one) => parseFloat(getComputedStyle(one).fontSize)))"""
LOOK = """one => {
  const style = getComputedStyle(one);
  return ["font", "color", "backgroundColor", "padding"].map((key) => style[key]);
}"""


@pytest.fixture
def site(project):
    project.write({"experiments/asrun.toml": GPU, "experiments/plugged": ""})
    return project.script(SCRIPT, SETTINGS)


@pytest.fixture
def look(browser, project):
    """Builds a page under a theme, and opens it with no network."""
    with browser.new_context() as context:
        context.route(re.compile("^http"), lambda route: route.abort())

        def built(theme, text):
            config = MKDOCS.replace("plugins: []", f"theme: {theme}")
            project.write({"mkdocs.yml": config}).build(text).expect(0)
            page = context.new_page()
            page.goto((project.root / "site/index.html").as_uri())
            return page

        yield built


def texts(page, selector):
    return [" ".join(found.text.split()) for found in page.select(selector)]


def test_marked_lines_count_from_the_excerpt_and_change_no_text(site):
    ways = ['""', '"1 3"', '"2-3"', "[3, 1]", "1"]
    site.build("\n\n".join(f'{{{{ code("e/py", "sum", hl_lines={w}) }}}}' for w in ways)).expect(0)
    blocks = site.page().select(".asrun-code code")
    marked = [[line.text[:2] for line in block.select(".hll")] for block in blocks]
    assert marked == [[], ["nu", "pr"], ["no", "pr"], ["nu", "pr"], ["nu"]]
    assert len({block.text for block in blocks}) == 1 and not site.page().b


def test_faults_name_their_cause(site):
    faults = {
        'hl_lines="2-999999999"': "names 2-999999999, but the code shown has lines 1 to 3",
        "hl_lines=[0]": "names 0, but",
        'hl_lines="1,2"': """such as "1 3-4", but holds '1,2'""",
        'hl_lines="3-1"': "but holds '3-1'",
        "hl_lines=true": "got `bool`",
        'captions="no"': "captions='no': Expected `bool",
    }
    page = "\n\n".join(f'{{{{ code("e/py", "sum", {given}) }}}}' for given in faults)
    site.build(page).expect(1, "docs/index.md:3", *faults.values())


@pytest.mark.parametrize(
    ("features", "given"), [("content.code.annotate", ""), ("", "annotate=true, captions=false")]
)
def test_material_makes_annotations_of_the_list_below(site, look, features, given):
    theme = f"{{name: material, font: false, features: [{features}]}}"
    page = look(theme, f'{{{{ code("e/py", "sum", hl_lines=1, {given}) }}}}{NOTES}')
    expect(page.locator(".asrun-code .md-annotation")).to_have_count(2)
    expect(page.locator("article ol")).to_be_hidden()
    note = page.locator(".md-tooltip strong")
    page.locator(".md-annotation").first.focus()
    expect(page.locator(".md-tooltip--active")).to_have_text("Any list will do.")
    note.click()  # nothing covers it or cuts it off


def test_under_material_a_bare_block_looks_like_the_themes_and_each_copies_itself(site, look):
    text = '```python\nimport os\n```\n\n{{ code("e/py", captions=false) }}\n\n'
    theme = "{name: material, font: false, features: [content.code.copy]}"
    page = look(theme, text + '{{ output("e/py/where") }}')
    for part in ("code", ".kn"):
        ours, theirs = (page.locator(f"{tag}.highlight {part}").first for tag in ("figure", "div"))
        assert ours.evaluate(LOOK) == theirs.evaluate(LOOK)
    buttons = page.locator(".asrun-output [data-clipboard-target]")
    expect(buttons).to_have_count(2)
    copied = "one => document.querySelector(one.dataset.clipboardTarget).textContent"
    assert [button.evaluate(copied)[-3:] for button in buttons.all()] == ["cpu", "gpu"]


def test_without_captions_only_what_tells_blocks_apart_and_what_warns_is_left(site):
    text = '{{ code("e/py") }}\n\n{{ output("e/py/sum") }}\n\n{{ output("e/py/where") }}\n\n'
    site.write({"mkdocs.yml": BARE}).build(text).expect(0)
    assert texts(site.page(), "figure > :not(pre)") == ["CPU", "GPU"]

    (site.root / "experiments/plugged").unlink()
    site.edit("experiments/e.py", "2, 3", "2, 4")
    (site.root / "experiments/records/e/py/where.gpu.txt").unlink()
    text = '{{ output("e/py/sum", device="gpu") }} {{ code("e/py/sum", device="gpu", title="T") }}'
    site.build(text + '\n\n{{ output("e/py/where") }}').expect(0)
    stale, title = texts(site.page(), "figure > :not(pre), .asrun-unrecorded")
    assert "experiments/e.py" in stale and title.lower() == "t stale"

    text = '{{ output("e/py/where", device="gpu") }}\n\n{{ output("e/py/where", captions=true) }}'
    site.build(text).expect(0)
    assert len(texts(site.page(), ".asrun-unrecorded")) == 2
    assert site.page().select(".asrun-ending") and site.page().select(".asrun-reproduce")
    alone = AsrunExtension(root=str(site.root), captions=False)
    assert "<figcaption" not in markdown.markdown('{{ code("e/py") }}', extensions=[alone])


def test_serve_follows_the_option(site):
    site.write({"mkdocs.yml": BARE, "docs/index.md": '{{ code("e/py", hl_lines=1) }}'})
    with serving(site) as url:
        wait_for(lambda: 'class="hll"' in fetch(url) and "<figcaption" not in fetch(url))
        site.edit("mkdocs.yml", "captions: false", "captions: true")
        wait_for(lambda: "experiments/e.py</span>" in fetch(url))


@pytest.mark.parametrize("theme", ["readthedocs", "mkdocs"])
def test_the_themes_of_mkdocs_leave_code_legible_and_tables_whole(project, look, theme):
    more = f'[py]\nscript = "e.py"\n{SETTINGS}'
    programs(project, printing("abs: f32 [1] [1]"), printing("abs: f32 [1] [2]"), more)
    project.write({"experiments/e.py": SCRIPT, "experiments/asrun.toml": GPU})
    directives = [
        'code("e/py", hl_lines=3)',
        'code("e/py", hl_lines=3, captions=false)',
        'output("e/py/sum", language="yaml")',
        'claim(value("e/py/sum", "total") == 6)',
        'matrix("e")',
        'provenance("e")',
        'parity("e/a", "e/b")',
    ]
    text = "".join(f"{{{{ {directive} }}}}\n\n" for directive in directives) + "a | b\n-|-\n1 | 2"
    page = look(f"{{name: {theme}, highlightjs: false}}", text)
    page.wait_for_selector(".wy-table-responsive, table.table")  # the theme's scripts have run
    assert page.locator(".asrun, .asrun-table, .asrun-evidence").evaluate_all(SMALLEST) >= 11
    assert page.locator(".asrun pre").evaluate_all(SMALLEST) >= 12
    for table in page.locator(".asrun-table > table, .asrun-parity > table").all():
        row, frame = table.locator("tr").last, table.locator("..")
        assert row.bounding_box()["width"] >= frame.bounding_box()["width"] - 2
        expect(row.locator("td").first).to_have_css("border-left-width", "0px")
    expect(page.locator(".asrun-table > table, .asrun-parity > table")).to_have_count(3)
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
