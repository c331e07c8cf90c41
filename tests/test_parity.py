"""The `parity` directive, and the two pages of the series that rest on it."""

import json
import re

import markdown
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from asrun.extension import AsrunExtension
from asrun.model import Selector
from asrun.model.schema import Tolerance
from asrun.model.site import Site
from asrun.page.evidence import Evidence
from asrun.page.parity.directive import parity
from asrun.page.parity.line import parse
from asrun.page.parity.verdicts import differences, gravest
from project import BILINGUAL, REPO

TABLE = '{{ parity("e/a", "e/b") }}'
SHOW = """
import math

def show(key, f):
    values = ", ".join(f"{f(x):.5g}" for x in (-2.5, 0.7))
    print(f"{key}: f32 [2] [{values}]")

def erf_form(x):
    return x / 2 * (1 + math.erf(x / math.sqrt(2)))

def tanh_form(x):
    return x / 2 * (1 + math.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))

show("gelu", lambda x: erf_form(x))
show(
    "trunc",  # an unmatched ) in a comment
    lambda x: math.trunc(x),
)
"""


def programs(project, a, b, more=""):
    tolerance = "tolerance = { rel = 1e-4 }"
    manifest = f'[a]\nscript = "a.py"\n{tolerance}\n[b]\nscript = "b.py"\n{more}\n'
    return project.write(
        {"experiments/a.py": a, "experiments/b.py": b, "experiments/e.toml": manifest}
    )


def printing(*lines):
    return "".join(f"print({line!r})\n" for line in lines)


def marks(page, row):
    return [mark["data-is"] for mark in page.select(f"#row-{row} [data-is]")]


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ("f32 [2] [1, nan]", "f32 [2] [1.00001, nan]", "same"),
        ("f32 [2] [inf, -inf]", "f32 [2] [inf, -inf]", "same"),
        ("f32 [] [1]", "workaround f32 [] [1]", "same"),
        ("error no", "panic never", "same"),
        ("f32 [] [1]", "f32 [] [1.001]", "values"),
        ("f32 [] [nan]", "f32 [] [0]", "values"),
        ("f32 [] [inf]", "f32 [] [-inf]", "values"),
        ("i64 [] [9007199254740993]", "i64 [] [9007199254740992]", "values"),
        ("i64 [] [1000001]", "f32 [] [1000000]", "values type"),
        ("f32 [1] [1] ; i64 [1] [0]", "f32 [1] [1] ; i64 [1] [1]", "values"),
        ("f32 [2] [1, 2]", "f64 [2, 1] [1, 2]", "shape type"),
        ("f32 [0] []", "f32 [1] [1]", "shape"),
        ("f32 [] [1]", "f32 [] [1] ; f32 [] [1]", "shape"),
        ("bool [1] [1]", "u8 [1] [1]", "type"),
        ("f32 [] [1]", "panic a ; b", "error"),
        ("error no", "f32 [] [1]", "accepts"),
        ("error no", "absent", "absent"),
        ("f32 [] [1] ; f32 [] [1]", "f32 [] [1] ; none", "missing"),
        ("none", "f32 [] [0]", "accepts"),
        ("none ; f32 [] [1]", "none ; f32 [] [1]", "same"),
    ],
)
def test_verdicts(ours, theirs, expected):
    found = differences(parse(f"k: {ours}"), parse(f"k: {theirs}"), Tolerance(rel=1e-4))
    assert found == set(expected.split()) - {"same"}
    assert gravest(found) == expected.split()[0]


def test_a_near_neighbour_changes_the_verdict_and_fails_the_claim(project):
    claim = '{{ claim(verdict("e/a", "e/b", "gelu") == "same") }}'
    programs(project, SHOW, SHOW).build(f"{TABLE}\n\nEqual{claim}").expect(0)
    assert marks(project.page(), "gelu") == marks(project.page(), "trunc") == ["same"]

    project.edit("experiments/b.py", "x: erf_form", "x: tanh_form")
    project.edit("experiments/b.py", "math.trunc", "math.floor")
    project.build().expect(1, "index.md:3", "this claim is false", "is 'values'")

    project.build(TABLE).expect(0)
    page = project.page()
    assert marks(page, "gelu") == marks(page, "trunc") == ["values"]
    assert [c.text for c in page.select("#row-trunc code")] == ["math.trunc(x)", "math.floor(x)"]
    assert page.select("#row-trunc pre")[1].text.endswith("math.floor(x),\n)")
    assert page.select_one("#row-trunc .asrun-differs").text == "b f32 [2] [-3, 0]"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("warming up", "does not start with a key"),
        ("y: [1, 2]", "a type, a shape in brackets"),
        ("y: f32 [3] [1, 2]", "the shape [3] does not hold 2 values"),
        ("y: f32 [2] [1, two]", "'two' is not a value of type f32"),
        ("y: i64 [1] [1.5]", "'1.5' is not a value of type i64"),
        ("y@nan: absent", "bare name"),
    ],
)
def test_a_malformed_line_fails_with_page_line_and_what_was_found(project, line, cause):
    programs(project, printing("x: f32 [] [1]"), printing("x: f32 [] [1]", line))
    project.build(f"# Title\n\n{TABLE}").expect(
        1, "index.md:3", "line 2 of what e/b (cpu) printed", cause, f"Found {line!r}"
    )


def test_faults_in_programs_and_arguments(project):
    x = "x: f32 [] [1]"
    scripts = {
        "twice": printing(x, x),
        "omits": printing("xx: f32 [] [1]"),
        "extra": printing(x, "x@nan: f32 [] [1]"),
        "unbacked": printing("x: absent"),
        "ambiguous": f"print({x!r})\nif False:\n    print({x!r})\n",
        "varies": "import os\nprint(f\"x: i64 [] [{len(os.environ['ASRUN_DEVICE'])}]\")",
    }
    more = "".join(f'[{name}]\nscript = "{name}.py"\n' for name in scripts)
    programs(project, printing(x), printing(x), more + 'devices = ["cpu", "other"]')
    project.write({f"experiments/{name}.py": text for name, text in scripts.items()})
    project.write({"experiments/asrun.toml": '[devices.other]\nprobe = ["true"]'})
    faults = {
        'parity("e/a", "e/twice")': "has printed it already",
        'parity("e/a", "e/omits")': "e/a prints 'x', and e/omits does not",
        'parity("e/a", "e/extra")': "e/extra prints 'x@nan', and e/a does not",
        'parity("e/a", "e/unbacked")': "no compiler error shows it",
        'parity("e/a", "e/ambiguous")': "ANCHOR: x",
        'parity("e/a", "e/varies")': "the cells disagree on 'x'",
        'parity("e/a")': "two or more",
        'parity("e/a", "e/b", rows="xy")': "unknown row 'xy'. Did you mean 'x'?",
        'parity("e/a", "e/b", notes={"x z": "?"})': "unknown row 'z'",
        'parity("e/a", "e/b", json="../t.json")': "without a folder",
        'claim(verdict("e/a", "e/b", "x") != "value")': "Did you mean 'values'?",
        'claim(verdict("e/a", "e/b", "x@nan") == "same")': "unknown key 'x@nan'",
        'claim(support("e/b", "x") != "absnet")': "Did you mean 'absent'?",
    }
    ran = project.build("\n\n".join(f"{{{{ {directive} }}}}" for directive in faults)).expect(1)
    reports = re.split(r"index\.md:\d+: ", ran.output)[1:]
    for report, (directive, cause) in zip(reports, faults.items(), strict=True):
        assert directive in report
        assert cause in report


def test_an_absence_needs_a_compiler_error_on_its_own_line(project):
    project.crate(
        """
        fn main() {
            let text = String::new(); // "mentioned"
            drop(text);
            drop(text); // "missing"
        }
        """
    )
    proof = '[b-absent]\ncrate = "../crate"\nexpect = "compile-error"'
    programs(project, printing("missing: f32 [] [1]"), printing("missing: absent"), proof)
    project.build(TABLE + '\n\n{{ claim(support("e/b", "missing") == "absent") }}').expect(0)
    assert marks(project.page(), "missing") == ["absent"]
    assert "error[E0382]" in project.page().select_one("#row-missing details").text

    for script in ("experiments/a.py", "experiments/b.py"):
        project.edit(script, "missing", "mentioned")
    assert '// "mentioned"' in project.output("e/b-absent/cpu.debug")
    project.build(TABLE).expect(1, "'mentioned' is absent, and no compiler error")


def test_rows_of_cells_that_are_not_current_are_unverified(project):
    probe = '[devices.gpu]\nprobe = ["test", "-e", "plugged"]'
    programs(project, SHOW, SHOW, 'devices = ["gpu"]').write({"experiments/asrun.toml": probe})
    page = TABLE + '\n\n{{ claim(verdict("e/a", "e/b", "gelu") == "same") }}'
    project.build(page).expect(0)
    assert marks(project.page(), "gelu") == ["unverified"]

    project.write({"experiments/plugged": ""}).build().expect(0)
    assert marks(project.page(), "gelu") == ["same"]
    assert project.page().select(".asrun-claim.asrun-verified")

    (project.root / "experiments/plugged").unlink()
    project.edit("experiments/b.py", "x: erf_form", "x: tanh_form")
    project.build().expect(0)
    assert marks(project.page(), "gelu") == ["same", "unverified"]
    assert project.page().select(".asrun-claim.asrun-unverified")


def test_notes_are_translated_their_links_checked_and_the_table_published(project):
    a = printing("x: f32 [] [1]", "x@nan: f32 [] [nan]", "y: error <b>no</b>")
    b = printing("x: workaround f32 [] [1]", "x@nan: workaround f32 [] [0]", "y: panic no")
    b = f"# ANCHOR: x\nunused = 1\n# ANCHOR_END: x\n{b}"
    table = '{{ parity("e/a", "e/b", json="t.json", notes={"x": "[%s](why.md#nan)"}) }}'
    programs(project, a, b).write(
        {
            "mkdocs.yml": BILINGUAL + "validation: {anchors: warn}\n",
            "docs/why.md": "# Why {#nan}",
            "docs/sub/t.en.md": (table % "Why").replace("why.md", "../why.md"),
            "docs/sub/t.zh.md": (table % "原因").replace("why.md", "../why.md"),
        }
    ).build().expect(0)

    page = project.page("zh/sub/t/index.html")
    assert marks(page, "x") == ["values", "workaround"]
    assert page.select_one("#row-x [data-is=values]").text == "数值不同 nan"
    assert page.select("#row-x pre")[1].text == "unused = 1"
    assert "error <b>no</b>" in page.select_one("#row-y").text
    assert page.find("a", string="原因")["href"] == "../../why/#nan"
    assert page.select("a[href='t.json']")
    x = json.loads(project.read("site/zh/sub/t/t.json"))["rows"][0]["programs"]
    assert x["e/a"]["inputs"]["nan"]["results"] == [{"type": "f32", "shape": [], "values": ["nan"]}]
    assert (x["e/b"]["support"], x["e/b"]["verdicts"]) == ("workaround", {"values": ["nan"]})

    project.edit("docs/sub/t.zh.md", "#nan", "#gone")
    project.build().expect(1, "#gone")


def test_readers_filter_by_name_and_verdict_and_follow_a_link(project, browser):
    lines = [f"op{n}: i64 [] [{n}]" for n in range(25)]
    programs(project, printing(*lines), printing(*lines[:-1], "op24: i64 [] [0]"))
    project.build(TABLE).expect(0)
    url = (project.root / "site/index.html").as_uri()
    tab = browser.new_page(viewport={"width": 360, "height": 700})
    tab.route(re.compile("^http"), lambda route: route.abort())
    tab.goto(url)
    shown = tab.locator(".asrun-rows th a:visible")

    tab.get_by_label("Name or call").fill("OP2")
    assert shown.all_inner_texts() == ["op2", "op20", "op21", "op22", "op23", "op24"]
    tab.get_by_label("Verdict").select_option("values")
    assert shown.all_inner_texts() == ["op24"]
    assert tab.locator(".asrun-filter output").inner_text() == "1 of 25 rows"

    tab.goto(f"{url}#row-op3")
    tab.locator("#row-op3 dl").wait_for()
    expect(shown).to_have_count(25)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    tab.close()


@pytest.fixture(scope="module")
def operations():
    plain = Selector.of({"device": "cpu", "build": "debug"})
    table = parity(Evidence(Site(REPO)), "ops/torch", "ops/candle", "ops/burn", where=plain)
    return {row.name: row for row in table.rows}


@pytest.mark.parametrize(
    "neighbours",
    [
        "gelu gelu.tanh",
        "floor trunc",
        "ceil round",
        "remainder fmod",
        "var var.biased",
        "sigmoid hardsigmoid",
        "silu mish",
        "elu celu",
        "softmax softmax.last_dim",
        "interpolate.align_corners_false interpolate.align_corners_true",
        "Adam AdamW",
    ],
)
def test_the_tables_inputs_and_tolerance_tell_neighbours_apart(operations, neighbours):
    one, other = (operations[name].answers[0] for name in neighbours.split())
    tolerance = one.entry.status.cell.settings.tolerance
    assert "values" in differences(one.lines["plain"], other.lines["plain"], tolerance)


def test_every_difference_is_explained_alike_in_both_languages():
    links = []
    for language in ("en", "zh"):
        text = (REPO / f"docs/ops.{language}.md").read_text("utf-8")
        extension = AsrunExtension(root=str(REPO), language=language)
        html = markdown.markdown(text, extensions=[extension])
        rows = BeautifulSoup(html, "html.parser").select(".asrun-rows tr[id^=row-]")
        assert len(rows) >= 420
        for row in rows:
            found = {mark["data-is"] for mark in row.select("td > b[data-is]")}
            notes = row.select(".asrun-cause p")
            assert bool(notes) == bool(found - {"same", "absent", "workaround"}), row["id"]
            assert all(bool(re.search("[一-鿿]", n.text)) == (language == "zh") for n in notes)
            assert row.code, f"{row['id']} shows no call"
        links.append([[link["href"] for link in row.find_all("a")] for row in rows])
    assert links[0] == links[1]


def test_every_workaround_in_the_table_shows_that_the_direct_call_does_not_compile(operations):
    answers = [(name, answer) for name, row in operations.items() for answer in row.answers]
    workarounds = [(name, a) for name, a in answers if a.entry.support == "workaround"]
    assert len(workarounds) > 100
    assert [(name, a.side.label) for name, a in workarounds if name not in a.side.errors] == []
