"""What a page shows in the place of a fence."""

from importlib.util import find_spec
from pathlib import Path

from playwright.sync_api import expect

from project import MKDOCS, has_ended, wait_for
from test_fences import SWITCH, fence, line_of, page, paragraphs
from test_serve import LONG, material, sees, serving

PRINT = "print('*out*')"


def test_the_options_lay_out_source_and_result(project):
    layouts = {
        "": ["out"],
        'result="text"': ["*out*"],
        'html="on"': [],
        'source="above"': [PRINT, "out"],
        'source="below" result="json"': ["*out*", PRINT],
        'source="material-block" title="a <b>.py"': ["a <b>.py", PRINT, "out"],
        'source="tabbed-left"': ["Source", "Result", PRINT, "out"],
        'source="tabbed-right"': ["Result", "Source", "out", PRINT],
        'source="console"': [f"{PRINT}\n*out*"],
    }
    for number, options in enumerate(layouts):
        code = fence(f"python {options}", "hidden = 1  # markdown-exec: hide", PRINT)
        page(project, code, name=f"{number}.md")
    project.write(SWITCH).build().expect(0)
    for number, expected in enumerate(layouts.values()):
        parts = project.page(f"{number}/index.html").select("em, code, label, .filename")
        assert [part.text.strip() for part in parts] == expected
    assert "*out*" in project.page("2/index.html").text
    assert project.page("5/index.html").select_one(".highlight + .result em")
    assert len(project.records()) == 1


def test_printed_markdown_has_headings_but_no_directives_or_snippets(project):
    printed = '## Printed\\n\\n{{ value("e/py", "n") }}\\n\\n--8<-- "mkdocs.yml"'
    project.write(SWITCH | {"mkdocs.yml": f"{MKDOCS}  - pymdownx.snippets\n"})
    html = fence('python html="on"', """print('<p>{{ output("e/py") }}</p>')""")
    page(project, fence('python id="mine"', f"print('{printed}')"), html, "[Up](#mine-printed)")
    project.build().expect(0)
    shown = ['{{ value("e/py", "n") }}', '--8<-- "mkdocs.yml"', '{{ output("e/py") }}', "Up"]
    assert paragraphs(project) == shown
    assert [heading["id"] for heading in project.page().select("h2")] == ["mine-printed"]
    assert project.read("site/index.html").count('href="#mine-printed"') == 2  # and the contents


def test_a_fence_that_a_snippet_brings_is_refused(project):
    project.write(SWITCH | {"mkdocs.yml": f"{MKDOCS}  - pymdownx.snippets\n"})
    project.write({"part.txt": fence("sh", "echo brought")})
    project.build('--8<-- "part.txt"').expect(1, "docs/index.md", "`echo brought`", "a snippet")


def test_serve_shows_an_edit_and_a_fault_in_its_place(project, browser):
    material(project.write(SWITCH | {"a.txt": "first"}))
    page(project, "Prose one.\n\n", fence("python", "print(open('a.txt').read(), 'run')"))
    with serving(project) as url, browser.new_context() as context:
        (tab := context.new_page()).goto(url)
        sees(tab, "first run")
        project.write({"a.txt": "second"})
        sees(tab, "second run")
        project.edit("docs/index.md", "print", "prnt")
        sees(tab, f"{line_of(project, 'prnt')}: fences/", ".asrun-fault")
        project.edit("docs/index.md", "Prose one.", "Prose\n\ntwo.")
        sees(tab, f"{line_of(project, 'prnt')}: fences/", ".asrun-fault")
        project.edit("docs/index.md", "prnt(", "print('mended', ")
        sees(tab, "mended second run")
        expect(tab.locator(".asrun-fault, .asrun-state")).to_have_count(0, timeout=LONG)


def test_each_fence_shows_the_figures_that_it_drew_or_changed(project):
    page(
        project.write(SWITCH),
        fence(
            'python session="s" alt="A <line>"',
            "import matplotlib.pyplot as plt",
            "plt.plot([1, 2])",
        ),
        fence('python session="s"', "print('nothing new')"),
        fence(
            'python session="s" source="console" title="Two"',
            "plt.title('t')",
            "plt.figure(); plt.show()",
        ),
        fence('python session="s" source="material-block"', "plt.bar([1], [2])"),
        fence('python session="s" html="on"', "plt.plot([3]); print('<p>its own</p>')"),
    ).build().expect(0)
    shown = [part.get("alt") or part.text for part in project.page().select("img, p")]
    assert shown == [
        "A <line>",
        "nothing new",
        "Two",
        "Two",
        "A figure that this code draws",
        "its own",
    ]
    sources = {image["src"] for image in project.page().select("img")}
    assert len({project.read(f"site/{source}") for source in sources}) == 4
    assert project.page().select_one(".result img")
    project.asrun("check").expect(0, "1 ok")
    project.edit("docs/index.md", "plt.title('t')", "plt.title(r'$\\nosuch$')")
    project.asrun("record").expect(1, f"{line_of(project, 'plt.show')}: fences/", "nosuch")


def test_a_figure_with_boxes_for_characters_is_refused(project):
    start = "import matplotlib.pyplot as plt, warnings"
    page(
        project.write(SWITCH),
        fence('python session="s"', start),
        fence('python session="s" id="late"', "plt.title('⌖'); plt.xlabel('量 $x$')"),
    )
    place = f"{line_of(project, 'late')}: fences/"
    project.asrun("record").expect(1, "1 failed", place, "⌖", "量", "addfont")
    fonts = Path(find_spec("matplotlib").origin).with_name("mpl-data") / "fonts/ttf"
    project.write({"own.ttf": (fonts / "STIXGeneral.ttf").read_bytes()})
    load = "from matplotlib import font_manager; font_manager.fontManager.addfont('own.ttf')"
    use = "plt.rcParams['font.family'] = ['DejaVu Sans', 'STIXGeneral']"
    page(project, fence("python", start, load, use, "plt.title('⌖')"))
    project.asrun("record", "fences").expect(0)
    project.write({"own.ttf": b"other"}).asrun("status", "fences").expect(1, "own.ttf")


def test_serve_ends_a_new_fence_that_was_edited_while_it_ran(project):
    with serving(project.write(SWITCH)):
        page(
            project,
            fence(
                "python",
                "import os, time",
                "open('../pid', 'w').write(str(os.getpid()))",
                "time.sleep(999)",
            ),
        )
        pid = wait_for(lambda: (project.root / "../pid").exists() and project.read("../pid"))
        page(project, fence("sh", "echo mended"))
        wait_for(lambda: has_ended(pid) and project.records())
