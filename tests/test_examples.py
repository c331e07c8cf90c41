"""A parity row's inputs, its aliases and its program to paste."""

import subprocess
import sys

from test_parity import programs

ROWS = """
import json
import math as m
from helpers import show

OFFSET = {offset}

def shifted(x):
    return m.floor(x) + OFFSET

def unused(): ...

show("floor", lambda x: shifted(x))
"""
HELPERS = """
def show(name, call):
    print(f"{name}: i64 [] [{call(0.5)}]")
    print(f"{name}@big: i64 [] [{call(7.5)}]")
"""
INPUTS = 'print("floor x: f32 [] [0.5]\\nfloor@big x: f32 [] [7.5]\\nfloor@big why: <b>far</b>")'
TEMPLATE = "x = {{ (parts.x | tensor).values[0] }}\nprint({{ call }})\n"
TABLE = '{{ parity("e/a", "e/b", inputs="e/in", examples={"e/a": "t.jinja", "e/b": "t.jinja"}) }}'
PLUG = '[devices.far]\nprobe = ["test", "-e", "plugged"]'


def fed(project, settings=""):
    other = ROWS.format(offset=1).replace("+ OFFSET", "+ OFFSET * (x > 1)")
    programs(project, ROWS.format(offset=0), other, f'[in]\nscript = "in.py"\n{settings}')
    files = {"helpers.py": HELPERS, "in.py": INPUTS, "templates/t.jinja": TEMPLATE}
    return project.write({f"experiments/{name}": text for name, text in files.items()})


def test_an_example_stands_alone_and_shows_the_difference(project):
    fed(project).build(TABLE).expect(0)
    page = project.page()
    parts = [part.text for part in page.select("#row-floor .asrun-fed")]
    assert parts == ["x f32 [] [0.5]", "x f32 [] [7.5]", "why <b>far</b>"]
    examples = [pre.text for pre in page.select(".asrun-examples pre")]
    printed = [subprocess.check_output([sys.executable, "-Ic", e], text=True) for e in examples]
    assert printed == ["7\n", "8\n"]
    assert not any(word in examples[0] for word in ("json", "unused", "show"))


def test_inputs_that_are_not_current_are_not_shown(project):
    fed(project, 'devices = ["far"]')
    project.write({"experiments/asrun.toml": PLUG, "experiments/plugged": ""})
    project.build(TABLE).expect(0)
    assert project.page().select(".asrun-fed")

    (project.root / "experiments/plugged").unlink()
    project.edit("experiments/in.py", "7.5", "9.5")
    project.build().expect(0)
    assert not project.page().select(".asrun-fed, .asrun-examples")
    assert "do not show their inputs" in project.page().text


def test_faults_name_their_cause(project):
    fed(project).write({"experiments/templates/bad.jinja": "{{ parts.z }}"})
    faults = {
        'inputs="e/in", examples={"e/a": "gone.jinja"}': "no file gone.jinja in experiments/temp",
        'inputs="e/in", examples={"e/a": "bad.jinja"}': "template bad.jinja, for 'floor@big'",
        'examples={"e/c": "t.jinja"}': "unknown address in examples= 'e/c'",
        'inputs="e/a"': "Expected 'KEY PART: TEXT'",
        'aliases={"flor": "down"}': "Did you mean 'floor'?",
    }
    page = "\n\n".join(f'{{{{ parity("e/a", "e/b", {given}) }}}}' for given in faults)
    project.build(page).expect(1, *faults.values())
