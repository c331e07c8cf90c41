"""Which text of a page runs."""

import shutil
import subprocess

import pytest

from asrun.model.fences.blocks import fenced
from asrun.model.fences.commands import is_unfinished
from test_fences import SWITCH, fence, line_of, page, paragraphs

F = '```sh exec="on"\ntrue\n```'


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        (f"<!--\n\n{F}\n\n-->\n{F}", [False, True]),
        (f"Text <!-- old\n{F}\n--> <!-- older\n\n{F}\n-->", [False, False]),
        (f"<!--\n```\n-->\n```\n{F}\n-->", [False]),
        ("\n> ".join(["> <!--", *F.split("\n"), "-->"]), [False]),
        (f"<!-- a -->\n{F}\n<!-- b -->", [True]),
        (f"`<!--`\n{F}\n`-->`", [True]),
        (f"```html\n<!--\n```\n{F}\n-->", [True]),
        (f"Code:\n\n    <!--\n\n{F}\n-->", [True]),
        (f"It opens with <!--\n\n{F}\n\nand ends with -->", [True]),
        (f"<!-- never closed\n\n{F}", [True]),
    ],
)
def test_a_comment_switches_a_fence_off(text, runs):
    assert [block.runs for block in fenced(text.split("\n"))] == runs


@pytest.mark.parametrize(
    "command",
    [
        "cat <<EOF\nit's\n\n$ fi\nEOF",
        "cat <<-'A' <<\"B\" | sort\n\tA\nB",
        "echo a \\\nb |\n\nsort &&\ntrue ||\nfalse",
        'echo \'a\n"b\' "c\n$(echo "d\n")\'" `echo\n`',
        "for x in do done; do # it's\nif true; then echo fi\nfi\ndone",
        "case a in\na) echo;;\n(b) { echo; }\nesac",
        "f() {\necho ${#1} }\n}",
        "x=$(\necho $((1 << 2)))",
        "echo if for { \\\\",
        "cat <<< $'it\\'s' # \\",
        "sleep 0 &",
        "function f {\necho $(true) for `true` if done }\n}",
        "",
    ],
)
def test_a_command_goes_on_until_the_shell_has_all_of_it(command):
    lines = command.split("\n")
    found = [is_unfinished("\n".join(lines[: n + 1])) for n in range(len(lines))]
    assert found == [True] * (len(lines) - 1) + [False]
    if shutil.which("bash"):
        assert not subprocess.run(["bash", "-nc", command], capture_output=True).stderr


def test_a_page_runs_what_its_reader_sees(project):
    page(
        project.write(SWITCH),
        fence('sh session="s"', "x=1"),
        "<!--\n" + fence('sh session="s"', "x=100") + "-->\n\n",
        "- " + fence('sh session="s"', "echo x is $x").replace("\n", "\n  ").rstrip() + "\n",
        "- Next\n\n> 1. " + fence("sh", "echo quoted").strip().replace("\n", "\n>    ") + "\n\n",
        fence(
            'console source="console" hl_lines="6"',
            *("$ cat <<EOF", "> hi", "> EOF", "hi", "$ echo '> two'", "> exit 1"),
        ),
    ).build().expect(0)
    assert [item.text.strip() for item in project.page().select("li")] == [
        "x is 1",
        "Next",
        "quoted",
    ]
    shown = project.page().select("pre code")[-1].text
    assert shown == "$ cat <<EOF\n> hi\n> EOF\n$ echo '> two'\nhi\n> two\n"
    assert "x is 100" not in paragraphs(project)
    project.edit("docs/index.md", 'hl_lines="6"', 'hl_lines="7"')
    project.build().expect(1, f"{line_of(project, 'hl_lines')}: hl_lines names 7", "lines 1 to 6")
    project.edit("docs/index.md", 'source="console" hl_lines="7"', 'source="above" hl_lines="5"')
    project.build().expect(1, "lines 1 to 4")
    project.edit("docs/index.md", "> EOF", "> EFO")
    project.asrun("status").expect(2, f"{line_of(project, '<<')}: this command never ends")
