"""A table's causes, fixes and counts of tried inputs, which the build holds against the records."""

import json

import pytest

from project import BILINGUAL

TABLE = """{{ parity("e/a", "e/b", causes="e.toml", fixes={"e/b": "e/fixed"}, searched="e/search",
  json="t.json") }}"""
LINES = {
    "a": ["round: f32 [] [2]", "round@big: f32 [] [8]", "rint: f32 [] [2]", "abs: f32 [] [1]"],
    "b": ["round: f32 [] [3]", "round@big: f32 [] [8]", "rint: f32 [] [3]", "abs: f32 [] [1]"],
    "fixed": ["round: f32 [] [2]", "round@big: f32 [] [8]"],
    "search": ["abs b: 200"],
}
CAUSES = """
[halves]
rows.b = "round rint"
verdicts = "values"
inputs = "pl*"
text.en = "Halves go *up*."
text.zh = "恰好一半时进位。"
"""
NOTES = "experiments/notes/e.toml"


@pytest.fixture
def table(project):
    scripts = {
        f"experiments/{name}.py": "".join(f"print({line!r})\n" for line in lines)
        for name, lines in LINES.items()
    }
    manifest = "".join(f'[{name}]\nscript = "{name}.py"\n' for name in LINES)
    return project.write(scripts | {"experiments/e.toml": manifest, NOTES: CAUSES})


def test_a_row_shows_its_cause_in_the_pages_language_and_leads_to_the_fix(table):
    table.write({"mkdocs.yml": BILINGUAL, "docs/index.md": TABLE, "docs/index.zh.md": TABLE})
    table.build().expect(0)
    page = table.page()
    for row in ("round", "rint"):
        assert page.select_one(f"#row-{row} .asrun-cause em").text == "up"
        assert page.select_one(f"#row-{row} .asrun-cause > a")["href"] == "#row-round"
    assert [b["data-is"] for b in page.select("#row-round .asrun-fixes [data-is]")] == ["same"]
    assert not page.select("#row-abs .asrun-cause, #row-rint .asrun-fixes")
    assert page.select_one("#row-abs .asrun-tried").text == "on 201 inputs"
    assert "进位" in table.page("zh/index.html").select_one("#row-rint .asrun-cause").text
    rows = json.loads((table.root / "site/t.json").read_text("utf-8"))["rows"]
    fixes = [row["programs"]["e/b"]["fix"] for row in rows]
    assert [fix and fix["verdict"] for fix in fixes] == ["same", None, None]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (NOTES, "round rint", "round", "No cause explains rint in b: values on plain."),
        (NOTES, "round rint", "round rint abs", "names abs, which has no such difference in b."),
        (NOTES, "round rint", "round rnit", "Did you mean 'rint'?"),
        (NOTES, '"pl*"', '"big"', "names round, which has no such difference"),
        (NOTES, '"values"', '"value"', "Did you mean 'values'?"),
        (NOTES, "inputs =", "says =", "names round, which has no such difference"),
        (NOTES, "inputs =", "input =", "Did you mean 'inputs'?"),
        ("experiments/b.py", "[8]", "[9]", "No cause explains round in b: values on big."),
        ("experiments/fixed.py", "[2]", "[4]", "has no row whose fix for b removes"),
        ("experiments/fixed.py", "f32 [] [2]", "panic no", "has no row whose fix for b removes"),
        ("experiments/search.py", "200", "many", "not a count"),
    ],
)
def test_what_does_not_fit_the_records_fails_the_build(table, file, old, new, message):
    table.edit(file, old, new)
    table.build(TABLE).expect(1, message)
