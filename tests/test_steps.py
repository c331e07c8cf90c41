"""`output` by step, in a language, and as Markdown."""

import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrun.model.steps import dump_steps, load_steps, text_of
from asrun.run.normalize import normalize
from asrun.run.steps import steps_of
from project import MKDOCS
from test_fork import TELL

SCRIPT = '''
    """Its docstring."""
    import click, os, subprocess, sys
    # ANCHOR: all
    print("first")
    # ANCHOR: child
    subprocess.run(["echo", "from a child"])
    os.write(2, b"from below\\n")
    # ANCHOR_END: child
    for i in range(3):
        print("pass", end=" ")
        # ANCHOR: loop
        print(i, object())
        # ANCHOR_END: loop
    # ANCHOR_END: all
    def divide(by):
        # ANCHOR: function
        print("by", by)
        return 1 / by
        # ANCHOR_END: function
    try:
        divide(0)
    except ZeroDivisionError:
        print("caught")
    # ANCHOR: quiet
    x = [
        # ANCHOR: item
        1,
        # ANCHOR_END: item
    ]
    # ANCHOR_END: quiet
    for _ in range(200_000):
        # ANCHOR: hot
        pass
        # ANCHOR_END: hot
    print(__doc__, __file__, sys.argv, sys.path[0], dir(), "ASRUN_STEPS" in os.environ)
    # ANCHOR: fails
    print("last", 2 + {}["key"])
    # ANCHOR_END: fails
'''


def shown(project, *calls):
    project.build("\n\n".join(f"{{{{ output({call}) }}}}" for call in calls), CI="1").expect(0)
    return [block.select_one("pre, .asrun-note").text for block in project.page().select("figure")]


def test_steps_of_a_fork_and_of_a_new_process(project):
    project.script(
        SCRIPT.replace("subprocess, sys", "subprocess, sys;" + TELL.strip()), 'expect = "error"'
    )
    project.asrun("record").expect(0)
    names = "all", "child", "loop", "function", "quiet", "fails"
    all, child, loop, function, quiet, fails = shown(project, *(f'"e/py", "{n}"' for n in names))
    assert child == "from a child\nfrom below"
    assert loop == "\n".join(f"{i} <object object at 0x_>" for i in range(3))
    assert all == f"first\n{child}\n" + re.sub(r"(?m)^", "pass ", loop)
    assert (function, quiet) == ("by 0", "(no output)")
    assert fails.startswith("Traceback") and 'e.py", line 37' in fails and "KeyError" in fails
    project.asrun("check").expect(0, "1 ok")
    if sys.platform == "linux":
        assert project.read("../forked") == "TrueFalse"
    faults = {
        "lop": "Did you mean 'loop'?",
        "item": "never ran the step 'item'",
        "hot": "more than 10,000 times",
    }
    page = "\n\n".join(f'{{{{ output("e/py", "{name}") }}}}' for name in faults)
    project.build(page).expect(1, "docs/index.md:3", *faults.values())


@pytest.mark.parametrize(
    "body",
    [
        "import inspect, traceback, warnings\ntraceback.print_stack()\nwarnings.warn('w', stacklevel=2)",
        "import sys\nprint('runpy' in sys.modules, sys.path, open(__file__).fileno(), dir(), __spec__)",
        "def down():\n    down()\ndown()",
        "import sys\nsys.exit('bye')",
        "from __future__ import annotations\nx: y = 1\nprint(__annotations__)",
        "return 1",
        "x = 1\nprint(x is 1)\nclass A:\n    'doc'\nprint(A.__doc__, [1][2])",
    ],
)
def test_anchors_change_nothing_that_a_script_prints(project, body):
    outputs = []
    for word in ("ANCHOR", "REMARK"):
        project.script(f"# {word}: a\n{body}\n# {word}_END: a\n")
        said = project.asrun("record").output
        outputs.append(said if "expected ok" in said else project.output("e/py/cpu"))
    assert outputs[0] == outputs[1]


def test_cases_stale_records_and_other_kinds(project):
    source = (
        "import sys\nif sys.argv[1] == 'a':\n    # ANCHOR: s\n    print('x')\n    # ANCHOR_END: s\n"
    )
    project.write({"experiments/e.py": b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode()})
    manifest = '[py]\nscript = "e.py"\ncases = { a = {}, b = {} }\n[sh]\ncommand = ["true"]'
    project.write({"experiments/e.toml": manifest}).asrun("record").expect(0)
    assert shown(project, '"e/py", "s"') == ["x"]
    project.build('{{ output("e/sh", "s") }}').expect(1, "only a Python script", "start=")


def test_an_older_record_gains_its_steps_when_a_page_asks(project):
    project.script("print(0)\n# ANCHOR: s\nprint(1)\n# ANCHOR_END: s\n").asrun("record").expect(0)
    project.edit("experiments/records/e/py/cpu.txt", "steps: s=1-2\n", "")
    before = project.records()
    project.asrun("check").expect(0)
    project.asrun("record").expect(0, "1 unchanged")
    assert project.records() == before
    project.build('{{ output("e/py", "s") }}').expect(1, "asrun record --force e/py")
    project.asrun("check").expect(1, "lacks the step s")
    project.asrun("record").expect(0, "now with the step s")
    assert shown(project, '"e/py", "s"') == ["1"]
    project.edit("experiments/records/e/py/cpu.txt", "s=1-2", "s=0-2")
    project.asrun("check").expect(1, "lacks the step s")


@given(st.lists(st.tuples(st.booleans(), st.lists(st.sampled_from(["a", "b 重", "\n", "x\n"])))))
def test_a_step_is_what_was_printed_inside_it(parts):
    texts = [(inside, "".join(words)) for inside, words in parts]
    marked = "".join(f"\x1b_asrun+s\x1b\\{t}\x1b_asrun-s\x1b\\" if i else t for i, t in texts)
    output = normalize("".join(text for _, text in texts), {})
    steps = steps_of(marked, output)
    assert load_steps(dump_steps(steps)) == steps
    wanted = "".join(text for inside, text in texts if inside)
    assert text_of(output, steps.get("s", ())).rstrip("\n") == wanted.rstrip("\n")


def test_a_language_and_markdown_act_on_nothing_printed(project):
    printed = (
        '{"a": 1}\n\n| k |\n|---|\n| **v** |\n\n{{ value("no/such", "x") }}\n\n--8<-- "mkdocs.yml"\n\n'
        "<script>alert(1)</script> [x](javascript:alert(1))"
    )
    project.script(f"print({printed!r})").write({"mkdocs.yml": MKDOCS + "  - pymdownx.snippets\n"})
    project.build(
        '{{ output("e/py", language="json") }}\n\n{{ output("e/py", markdown=true) }}'
    ).expect(0)
    code, prose = project.page().select("figure")
    assert code.pre.text == printed and code.select_one(".nt").text == '"a"'
    assert prose.select_one("td strong").text == "v"
    assert all(text in prose.text for text in ('{{ value("no/such"', '--8<-- "mkdocs', "<script>"))
    assert not prose.select("script, .asrun-markdown a")
    project.build('{{ output("e/py", language="jsno") }}').expect(1, "unknown language 'jsno'")


def test_printed_links_are_resolved_and_validated_like_the_pages_own(project):
    project.script('print("[r](other.md#b) [![i](<图 1.png>)](https://example.org/a.md)")')
    page = '{{ output("e/py", markdown=true) }}'
    project.write({"docs/a.md": page, "docs/other.md": "# B", "docs/图 1.png": ""})
    project.build("Home").expect(0)
    prose = project.page("a/index.html").select_one(".asrun-markdown")
    assert [a["href"] for a in prose("a")] == ["../other/#b", "https://example.org/a.md"]
    assert prose.img["src"] == "../%E5%9B%BE%201.png"
    project.script('print("[r](lost.md) ![i](nope.png)")')
    project.build().expect(1, "'a.md' contains a link 'lost.md'", "'nope.png'")


PAUSES = """
    import asyncio
    def numbers():
        # ANCHOR: yields
        # ANCHOR: before
        print("before")
        # ANCHOR_END: before
        yield 1
        # ANCHOR_END: yields
    async def work(name):
        # ANCHOR: task
        await asyncio.sleep(0)
        print(name)
        # ANCHOR_END: task
    async def main():
        # ANCHOR: alone
        await asyncio.gather(work("a"), work("b"))
        # ANCHOR_END: alone
        asyncio.get_running_loop().call_soon(print, "callback")
        # ANCHOR: beside
        await asyncio.sleep(0)
        # ANCHOR_END: beside
    # ANCHOR: around
    def more():
        yield from numbers()
    for _ in more():
        print("user")
    # ANCHOR_END: around
    asyncio.run(main())
"""


def test_a_step_holds_nothing_that_others_print_while_it_pauses(project):
    project.script(PAUSES).asrun("record").expect(0)
    calls = (f'"e/py", "{name}"' for name in ("before", "alone", "around"))
    assert shown(project, *calls) == ["before", "a\nb", "before\nuser"]
    lost = "yields", "task", "beside"
    page = "\n\n".join(f'{{{{ output("e/py", "{name}") }}}}' for name in lost)
    project.build(page).expect(
        1, "`yield`", *(f"'{n}' of e/py (cpu) was not followed" for n in lost)
    )
