"""A save changes the open page in place."""

import shutil

import pytest
from playwright.sync_api import expect

from project import BILINGUAL, MKDOCS, REPO
from test_serve import GATE, held_build, sees, serving

FILLER = "".join(f"Paragraph {n}.\n\n" for n in range(60))
PAGE = f"""# Home

prose one

```mermaid
flowchart LR
    a --> b
```

{FILLER}
## Middle

??? note "Fold"
    folded one

=== "First"
    tab a

=== "Second"
    tab b

```python
unchanged = 1
```

| a | b |
|---|---|
| 1 | 2 |

{{{{ output("e/py") }}}}

{FILLER}"""
TOP = "document.querySelector('#middle').getBoundingClientRect().top"


def site(project, theme):
    config = BILINGUAL.replace("hooks: [", "hooks: [gate.py, ") + "  - pymdownx.details\n"
    config = config.replace("plugins: [", "plugins: [search, ")
    if theme == "material":
        config = config.replace("plugins: [", "plugins: [mermaid2: {javascript: m.js}, ")
        config += "theme: {name: material, font: false, features: [content.code.copy]}\n"
        shutil.copy(REPO / "docs/assets/vendor/mermaid.tiny.js", project.root / "docs/m.js")
    else:
        config += f"theme: {{name: {theme}, highlightjs: false}}\n"
    files = {"mkdocs.yml": f"{config}extra_css: [own.css]\n", "gate.py": GATE, "docs/own.css": ""}
    project.script("print('ran one')").write(files | {"docs/index.md": PAGE})
    project.asrun("record").expect(0)
    return project


@pytest.mark.parametrize("theme", ["material", "mkdocs", "readthedocs"])
def test_the_place_the_folds_and_the_diagrams_stay(project, tab, theme):
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    with serving(site(project, theme)) as url:
        with tab.expect_response(lambda answer: "asrun-news" in answer.url):
            tab.goto(url + "zh/")
        drawn = tab.locator("div.mermaid" if theme == "material" else ".mermaid")
        drawn.evaluate("diagram => (diagram.kept = true)")
        tab.click("summary:text('Fold')")
        tab.click("label:has-text('Second')")
        tab.evaluate(f"scrollTo({{top: scrollY + {TOP} - 100, behavior: 'instant'}})")
        buttons = tab.locator("[data-clipboard-target]").count()

        def has_stayed():
            assert drawn.evaluate("diagram => diagram.kept")
            expect(tab.locator("details.note")).to_have_attribute("open", "")
            expect(tab.locator(".tabbed-set > input").last).to_be_checked()
            expect(tab.locator("[data-clipboard-target]")).to_have_count(buttons)
            tab.wait_for_function(f"Math.abs({TOP} - 100) < 3")

        project.write({"../gate": "", "notes.txt": "This is no reason to reload."})
        for name, old, new, shown in [
            ("docs/index.md", "prose one", "prose one\n\nprose two", "prose two"),
            ("docs/index.md", "folded one", "folded two", "folded two"),
            ("experiments/e.py", "ran one", "ran two", "ran two"),
        ]:
            project.edit(name, old, new)
            sees(tab, shown)
            has_stayed()
        held_build(project)
        (project.root / "../gate").unlink()
        if theme != "readthedocs":
            project.edit("docs/index.md", "prose two", "## Added")
            expect(
                tab.locator("nav a[href='#added'], #toc-collapse a[href='#added']").last
            ).to_be_attached()
            has_stayed()

        # A stylesheet takes a reload, which keeps what it can.
        project.write({"../gate": "", "docs/own.css": "#middle { color: rgb(1, 2, 3) !important }"})
        expect(tab.locator("#middle")).to_have_css("color", "rgb(1, 2, 3)")
        expect(tab.locator("details.note")).to_have_attribute("open", "")
        tab.wait_for_function("scrollY > 500")
    assert not errors


def test_a_page_comes_and_goes(project, tab):
    with serving(project) as url:
        assert tab.goto(url + "new/").status == 404
        project.write({"docs/new.md": "# Here now\n"})
        sees(tab, "Here now")
        (project.root / "docs/new.md").unlink()
        sees(tab, "Page not found")


def test_material_keeps_its_annotations_and_its_instant_navigation(project, tab):
    features = "features: [navigation.instant, content.code.annotate]"
    theme = f"theme: {{name: material, font: false, {features}}}\nsite_url: http://127.0.0.1/\n"
    page = "# Other\n\n```python\nx = 1  # (1)\n```\n\n1. note one\n"
    project.write({"mkdocs.yml": MKDOCS + theme, "docs/other.md": page})
    with serving(project) as url:
        tab.goto(url, wait_until="load")
        tab.click(".md-nav--primary a[href$='other/']")
        sees(tab, "note one", ".md-annotation")
        project.edit("docs/other.md", "x = 1", "x = 2")
        sees(tab, "x = 2", "pre")
        sees(tab, "note one", ".md-annotation")
        project.edit("docs/other.md", "note one", "note two")
        sees(tab, "note two", ".md-annotation")
