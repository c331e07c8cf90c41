"""Directives on pages, through MkDocs."""

import json

import pytest

from project import BILINGUAL, GPU

OUTPUT = '{{ output("e/py") }}'
VALUE = '{{ value("e/py", "total") }}'


def printing(project, text, settings=""):
    return project.script(f"print({json.dumps(text)})", settings)


def test_output_stays_text(project):
    lines = [
        "````",
        "total: grad_fn=<MulBackward0> & *more* | x",
        OUTPUT,
        '--8<-- "mkdocs.yml"',
        "</pre>",
    ]
    printing(project, "\n".join(lines))
    project.edit("mkdocs.yml", "  - admonition", "  - admonition\n  - pymdownx.snippets")
    project.build(f"{OUTPUT}\n\n| a | b |\n|---|---|\n| {VALUE} | {OUTPUT} |\n").expect(0)
    page = project.page()
    assert [block.text for block in page.select(".asrun-output pre")] == ["\n".join(lines)] * 2
    assert page.select_one("td").text == "grad_fn=<MulBackward0> & *more* | x"


def test_pages_stay_as_typed(project):
    project.script('# println!("{{{n}}}");\nprint("total: 1")')
    typed = [
        f"`{OUTPUT}`",
        f"```\n{OUTPUT}\n```",
        f"    {OUTPUT}",
        f"${OUTPUT}$",
        f"$$\n{OUTPUT}\n$$",
    ]
    others = "{{ user.name }} {{ format(x) }} {% raw %} {#note} {{ value }}"
    page = "\n\nText\n\n".join(["## 形状 {#shape}", '{{ code("e/py") }}', *typed, others + " end"])
    project.build(page).expect(0)
    page = project.page()
    assert page.select_one("#shape").text == "形状"
    assert 'println!("{{{n}}}");' in page.text
    assert page.text.count(OUTPUT) == len(typed)
    assert others in page.text
    assert not page.select(".asrun-output")


def test_output_stays_inside_a_tab_inside_a_note(project):
    printing(project, "a\n\nb").build(
        f'!!! note\n\n    === "Tab"\n\n        {OUTPUT}\n\nAfter'
    ).expect(0)
    assert project.page().select_one(".note .tabbed-block .asrun-output pre").text == "a\n\nb"


def test_values_work_in_headings_navigation_diagrams_and_attributes(project):
    printing(project, 'total: 290\nodd: a"]b')
    nav = f"nav:\n  - 'Nav {VALUE}': index.md\n  - other.md\n"
    claim = '{{ claim(value("e/py", "total") == 290) }}'
    project.write({"mkdocs.yml": project.read("mkdocs.yml") + nav})
    project.write({"docs/other.md": f"# Title {VALUE}{claim}\n"})
    diagram = f'```mermaid\ngraph TD\na["{VALUE}"] --> b["{{{{ value("e/py", "odd") }}}}"]\n```'
    project.build(f"# Home\n\n{diagram}\n\n<div title='{VALUE}'>{VALUE}</div>").expect(0)
    assert 'a["290"] --> b["a#34;#93;b"]' in project.page().select_one(".mermaid").text
    assert project.page().select_one("div[title='290']").text == "290"
    assert ">Nav 290<" in project.read("site/index.html")
    assert ">Title 290<" in project.read("site/index.html")
    assert project.page("other/index.html").select_one("h1 .asrun-verified")


def test_identical_cells_are_one_block_with_a_label_in_each_language(project):
    source = """fn main() {
        let gpu = std::env::var("ASRUN_DEVICE").unwrap() == "gpu";
        println!("{}", gpu && cfg!(debug_assertions));
    }"""
    project.crate(source, 'devices = ["cpu", "gpu"]\nbuilds = ["debug", "release"]')
    project.write(
        {"mkdocs.yml": BILINGUAL, "experiments/asrun.toml": GPU, "experiments/plugged": ""}
    )
    project.build('{{ output("e/rs") }}\n\n{{ matrix("e") }}\n\n{{ provenance("e") }}').expect(0)
    for name, labels in {
        "index.html": ["CPU, debug and release; GPU, release", "GPU, debug"],
        "zh/index.html": ["CPU（debug 和 release）；GPU（release）", "GPU（debug）"],
    }.items():
        assert [label.text for label in project.page(name).select(".asrun-cells")] == labels
    assert [cell.text.strip() for cell in project.page().select(".asrun-matrix td")] == ["ran"] * 4
    assert "rustc 1.95.0" in project.page().select_one(".asrun-provenance").text


def test_a_stale_record_shows_with_its_mark(project):
    printing(project, "total: 1", 'devices = ["gpu"]')
    project.write({"experiments/asrun.toml": GPU, "experiments/plugged": ""}).asrun("record")
    (project.root / "experiments/plugged").unlink()
    project.edit("experiments/e.py", "1", "2")
    project.build(f"{OUTPUT}\n\n{VALUE}").expect(0)
    block, value = project.page().select(".asrun-stale")
    assert "total: 1" in block.text and "experiments/e.py changed" in block.text
    assert value.text == "1 [stale]"


def test_cuts_show_and_anchors_do_not(project):
    project.script(
        """
        for n in range(1):
            # ANCHOR: outer
            # ANCHOR: inner
            print(*"abcdef", sep="\\n")
            # ANCHOR_END: inner
            # ANCHOR_END: outer
        """
    )
    project.build('{{ output("e/py", start="b", end="c") }}\n\n{{ code("e/py", "outer") }}').expect(
        0
    )
    page = project.page()
    assert page.select_one(".asrun-output pre").text == "b\nc"
    assert "1 line not shown" in page.text and "3 lines not shown" in page.text
    assert page.select_one(".asrun-code pre").text == 'print(*"abcdef", sep="\\n")'


def test_code_is_cut_like_output_and_leaves_the_id_to_the_whole(project):
    project.script("if True:\n    a = 1\n    b = 2\nprint(a + b)")
    project.build('{{ code("e/py", start="a =", end="b =") }}\n\n{{ code("e/py") }}').expect(0)
    excerpt, whole = project.page().select(".asrun-code")
    assert (excerpt.pre.text, whole["id"]) == ("a = 1\nb = 2", "code-e-py")
    project.build('{{ code("e/py", start="c =") }}').expect(1, "'c =' is on no line of experiments")


def test_each_fault_names_its_line_and_what_was_found(project):
    source = "# ANCHOR: sum\n# ANCHOR: open\nimport sys\nprint('total:', sys.argv[1])\nprint('n: 1\\nn: 2')\n# ANCHOR_END: sum"
    project.script(source, "cases.a = {}\ncases.b = {}")
    faults = {
        '{{ ouptut("e/py") }}': "Did you mean 'output'?",
        '{{ output("e/pi/a") }}': "Did you mean 'e/py/a'?",
        '{{ output("e") }}': "Name a program",
        '{{ output("e/py", device="cpuu") }}': "Did you mean 'cpu'?",
        '{{ output("e/py", devise="cpu") }}': "Did you mean 'device'?",
        '{{ output("e/py/a", start="zzz") }}': "start='zzz' is on no line",
        "{{ output(3) }}": "address=3",
        "{{ output(e/py) }}": "Put text in quotes",
        '{{ output("e/py" }}': "malformed directive",
        '{{ output("e/py") }': "malformed directive",
        '{{ code("e/py", "summ") }}': "Did you mean 'sum'?",
        '{{ code("e/py", "open") }}': "has no 'ANCHOR_END: open'",
        '{{ value("e/py/a", "totl") }}': "Did you mean 'total'?",
        '{{ value("e/py/a", "n") }}': "is on 2 lines",
        '{{ value("e/py", "total") }}': "e/py/b (cpu): 'b'",
        '{{ value("e/py/a", pattern="(") }}': "not a regular expression",
        '{{ version("e/py", "pyton") }}': "Did you mean 'python'?",
        '{{ same("e/py") }}': "nothing to compare",
        '{{ outcome("e/py") }}': "only inside claim",
    }
    front = "---\ntitle: Front matter counts\n---\n\n"
    output = project.build(front + "\n\n".join(faults)).expect(1).output
    reports = {int(part.partition(":")[0]): part for part in output.split("docs/index.md:")[1:]}
    for number, message in enumerate(faults.values()):
        assert message in reports[5 + 2 * number]


def test_a_fault_in_the_chinese_page_alone_fails_the_build(project):
    printing(project, "x").write({"mkdocs.yml": BILINGUAL})
    project.write({"docs/a.en.md": OUTPUT, "docs/a.zh.md": '# 标题\n\n{{ output("e/pi") }}'})
    project.build().expect(1, "docs/a.zh.md:3", "Did you mean 'e/py'?")


@pytest.mark.parametrize(
    ("chinese", "message"),
    [
        ("{{claim( value('e/py','total')>1 )}}\n\n{{ output('e/py', title='输出') }}", None),
        (OUTPUT, "docs/a.en.md:3"),
        (OUTPUT + '\n\n{{ claim(value("e/py", "total") > 2) }}', "docs/a.zh.md:3"),
    ],
)
def test_translations_show_the_same_evidence_in_any_order(project, chinese, message):
    printing(project, "total: 290").write({"mkdocs.yml": BILINGUAL, "docs/a.zh.md": chinese})
    project.write({"docs/a.en.md": OUTPUT + '\n\n{{ claim(value("e/py", "total") > 1) }}'})
    project.build().expect(*((1, message, "has no counterpart") if message else (0,)))


def test_arithmetic_on_values_works_outside_a_claim(project):
    page = '{{ (300 - value("e/py", "total")) // 2 }} {{ value("e/py", "total") % 256 }}'
    printing(project, "total: 290").build(page).expect(0)
    assert [value.text for value in project.page().select(".asrun-value")] == ["5", "34"]


def test_no_near_miss_of_a_directive_is_published(project):
    misses = [
        '{{ output（"e/py"） }}',
        '｛｛ output("e/py") ｝｝',
        "{{ output(“e/py”) }}",
        '{{ output\u200b("e/py") }}',
        '{ output("e/py") }}',
        '{ claim(value("e/py", "total") > 0) }',
        '{ { output("e/py") } }',
        '{% output("e/py") %}',
        '{{ output["e/py"] }}',
        "{{ output e/py }}",
        '{{ round(value("e/py", "total")) }}',
        '{{ isnan(value("e/py", "total")) }}',
        '{{ limit > value("e/py", "total") }}',
    ]
    output = printing(project, "total: 2").build("\n\n".join(misses)).expect(1).output
    for number, miss in enumerate(misses):
        assert f"docs/index.md:{1 + 2 * number}:" in output, miss
    total = 'value("e/py", "total")'
    page = f'{{{{ [1, {total}] | max }}}} {{{{ 1e1 * {total} }}}} {{{{ row.value("a/b") }}}}'
    project.build(page).expect(0)
    assert project.page().text.strip() == '2 20.0 {{ row.value("a/b") }}'


def test_a_regional_locale_has_its_own_label_or_its_languages(project):
    labels = '[devices.cpu]\nlabel = {en = "Processor", pt-BR = "Unidade", zh = "处理器"}'
    config = BILINGUAL.replace("{locale: zh,", "{locale: pt-BR, name: p}, {locale: zh-TW,")
    config += "theme: material\n"
    printing(project, "x").write({"mkdocs.yml": config, "experiments/asrun.toml": labels})
    project.build(OUTPUT).expect(0)
    for folder, label in {".": "Processor", "pt-BR": "Unidade", "zh-TW": "处理器"}.items():
        assert project.page(f"{folder}/index.html").select_one(".asrun-cells").text == label
