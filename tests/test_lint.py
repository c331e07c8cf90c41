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
    'The tab "Rust version" is open.',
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
    front = "---\ndate: 2026-01-02\nsearch: { boost: 0.5 }\ndescription: Counts 34 of 290.\n{}---\n"
    cause = '[a]\nrows.py = "r"\nverdicts = "values"\nsays = "7"\ntext.en = "Gives 7 for 8."\n'
    project.write({"docs/index.md": front.replace("{}", ""), "experiments/notes/n.toml": cause})
    assert listed(project.asrun("lint").expect(1)) == [
        ("docs/index.md", "4", "34"),
        ("docs/index.md", "4", "290"),
        ("experiments/notes/n.toml", "5", "8"),
    ]
    project.write({"docs/index.md": front.replace("{}", "meant: 34, 290\n")})
    project.asrun("lint", "docs").expect(0, "Files read: 1. Findings: 0.")
    project.write({"experiments/notes/n.toml": cause + 'meant = "8"'}).asrun("lint").expect(0)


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
    project.write({"docs/index.md": page}).asrun("lint", path).expect(2, message)
