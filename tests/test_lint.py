"""`asrun lint` lists what was typed, and passes what a directive supplies or checks."""

import random
import re

import pytest

TOTAL = 'value("e/py", "total")'
TYPED = {
    "The sum is 290, or -1.5e-3 of 1,000.": ["290", "-1.5e-3", "1,000"],
    "结果是290，耗时10ms。": ["290", "10"],
    "Since torch 2.15.0 and v0.11.": ["2.15.0", "v0.11"],
    "It prints `[1, 2]` or `34`.": ["1", "2", "34"],
    'It fails with "shape mismatch in add", E0308 or a `KeyError`.': [
        '"shape mismatch in add"',
        '"E0308"',
        '"KeyError"',
    ],
    "报错“the wick is wet”或 `cannot find tensor`。": ['"the wick is wet"', '"cannot find tensor"'],
    "## Off by 3 {#part-2}": ["3"],
    "| Call | Gives |\n|---|---|\n| `sum(0)` | 34 |": ["34"],
    "!!! note\n    Only 7 are left.": ["7"],
    '```mermaid\nflowchart TD\n    n1["300 ids"] --> n2\n```': ["300"],
    "See [all 12 rows](a2.md#part-3).": ["12"],
    '{{ output("e/py", title="Gives 34") }}': ["34"],
    '{{ parity("e/py", "e/py", notes={"row.2": "Off by 5."}) }}': ["5"],
    "It raises `ValueError: boom`, np.linalg.LinAlgError or 'cannot open file'.": [
        '"ValueError: boom"',
        '"np.linalg.LinAlgError"',
        '"cannot open file"',
    ],
    "Pin `torch==2.18`, torch-2.19.0 or Python3.12.": ["2.18", "2.19.0", "3.12"],
    "It takes _141_, `120 ms`, 0xFF, 1_999, .5 or 3x4. <!-- meant: 0, 1, 5, 3 -->": [
        *("141", "120", "0xFF", "1_999", ".5", "4"),
    ],
    # A claim checks only what it holds, and only in its own sentence.
    f"It is 291{{{{ claim({TOTAL} == 290) }}}}.": ["291"],
    f"It is -290{{{{ claim({TOTAL} == 290) }}}}.": ["-290"],
    f"It is 290. So it is{{{{ claim({TOTAL} == 290) }}}}.": ["290"],
    f"- It is 290\n- So it is{{{{ claim({TOTAL} == 290) }}}}": ["290"],
    f"It is 1{{{{ claim({TOTAL}[1] == 5) }}}}.": ["1"],
    "A byte has 256 values, not 255. <!-- meant: 256 -->": ["255"],
    "Write `<!-- meant: 9 -->` beside 9.": ["9"],
}
CLEAN = [
    f"It is {{{{ {TOTAL} }}}}, or 290.0{{{{ claim({TOTAL} == 290) }}}}.",
    f"It is −1,000.{{{{ claim({TOTAL} > -1000) }}}} Next.",
    'It says "shape mismatch … add"{{ claim("shape mismatch in add" in output("e/py")) }}.',
    "ResNet-18 in f32 on x86-64, with 2D inputs, `x.sum(0)`, `0..4` and `cargo build`.",
    "1. First, $x^2$ and\n2. see [candle 2031](https://example.org/issues/2031) or <https://a.b/3>.",
    '<div class="col-2" style="width: 50%" markdown>\n![A plot](1.png){ width=300 }&#8203;[^1]\n</div>',
    "```python\nprint(290)\n\nprint(34)\n```",
    "<!-- meant: 256, the values of a byte -->\n\n| A byte |\n|---|\n| 256 |",
    "The tab \"Rust version\" is open, and it isn't what the user's failed to see.",
    f"It is 290, e.g. for sums{{{{ claim({TOTAL} == 290) }}}}.",
    '--8<-- "inc/a.md:1:2"',
    "## 2.1 Press ++ctrl+1++ or <kbd>2</kbd> :100:",
    "<!-- 5\n\n6 --><script>var a = 5;</script>",
    "See 3f2a1bc, a@163.com, 01-intro.md, `layer1.0.conv1` and 127.0.0.1.",
    "<!-- meant: 5 -->\n<!-- Meant: 6 -->\n\n!!! note\n\n    Has 5.\n\n    Has 6.",
    '```mermaid\nflowchart TD\n    %% meant: 37\n\n    a["37"]\n```',
]


def listed(ran):
    return re.findall(r"(?m)^(.+):(\d+): the [a-z ]+? (\S+|\".*\") is typed\.$", ran.output)


@pytest.mark.parametrize("seed", range(3))
def test_each_typed_fact_is_listed_with_its_line_wherever_it_stands(project, seed):
    project.script('raise SystemExit("the wick is wet")', 'expect = "error"')
    project.asrun("record").expect(0)
    paragraphs = [*TYPED, *CLEAN]
    random.Random(seed).shuffle(paragraphs)
    text = "\n\n".join(paragraphs)
    saved = "\ufeff" + text.replace("\n", "\r\n") if seed else text
    project.write({"docs/我的 书.md": saved.encode()})
    found = listed(project.asrun("lint").expect(1))
    assert [fact for *_, fact in found] == [f for each in paragraphs for f in TYPED.get(each, ())]
    for file, line, fact in found:
        assert file == "docs/我的 书.md" and fact.strip('"') in text.split("\n")[int(line) - 1]


def test_front_matter_and_causes(project):
    front = "---\ndate: 2026-01-02\nslug: 10-tips\ndescription: >\n  Counts 34\n  of 290.\n{}---\n"
    cause = '[a]\nrows.py = "r"\nverdicts = "values"\nsays = "7"\ntext.en = "Gives 7 for 8."\n'
    project.write({"docs/index.md": front.replace("{}", ""), "experiments/notes/n.toml": cause})
    assert listed(project.asrun("lint").expect(1)) == [
        ("docs/index.md", "5", "34"),
        ("docs/index.md", "6", "290"),
        ("experiments/notes/n.toml", "5", "8"),
    ]
    project.write({"docs/index.md": front.replace("{}", "meant: 34, 290\n")})
    project.asrun("lint", "docs").expect(0, "Files read: 1. Findings: 0.")
    project.write({"experiments/notes/n.toml": cause + 'meant = "8"'}).asrun("lint").expect(0)


def test_a_mark_changes_nothing_on_the_page(project):
    page = """
        ## Head 12 {#h} MARK

        !!! note "Has 12" MARK
            Body.

        === "A"
            One.

        MARK
        === "B 12"
            Two.

        1. Has 12.
        MARK
        2. Next.

        ```mermaid
        flowchart TD
            a[12] MARK
        ```

        Write `<!-- meant: 9 -->`.
    """
    project.build(page.replace("MARK", "<!-- meant: 12 -->")).expect(0)
    project.asrun("lint").expect(0)
    marked = project.page()
    project.build(re.sub(r"(?m)^ +MARK\n| MARK", "", page)).expect(0)
    assert marked == project.page()
    assert marked.select("code")[-1].text == "<!-- meant: 9 -->"


def test_a_mark_that_names_nothing_is_listed(project):
    project.write({"docs/index.md": "A byte.\n<!-- meant: 256 -->\n\nIt has 256 values."})
    project.asrun("lint").expect(1, "index.md:2: 'meant: 256' names nothing", "index.md:4: the num")


@pytest.mark.parametrize(
    ("page", "path", "message"),
    [
        (b"# A", "mkdocs.yml", "mkdocs.yml: this is not a page"),
        (b"# A", "nowhere", "does not exist"),
        (b"\n\xff", "docs", "index.md:2: this is not UTF-8"),
        (b"---\na: b\nc: d: e\n---\n", "docs", "index.md:3: the front matter is not YAML"),
        (b'\n\n{{ value("e/py" }}', "docs", "index.md:3: malformed directive"),
    ],
)
def test_bad_input_is_named(project, page, path, message):
    ran = project.write({"docs/index.md": page, "docs/z.markdown": "Has 7."}).asrun("lint", path)
    assert len(listed(ran.expect(2, message))) == (path == "docs")
