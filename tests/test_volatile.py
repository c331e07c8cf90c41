"""The key `volatile`."""

import json

from project import BILINGUAL, MKDOCS
from test_packs import DEVICE, ON_GPU, Machine, pack
from test_shard import cases, owners

# The clock lies outside the repository, so it is no input.
SCRIPT = """
    import sys
    ms = int(open("../../clock").read()) * {"fast": 1, "slow": 10}[sys.argv[1]]
    print("sum: 3")
    print("ms:", ms)
    print("laps:", str([ms] * ms).replace(" ", "\\n "))
"""
PAGE = """
    It took {{ value("e/py/fast", "ms") }} ms, or {{ value("e/py/fast", pattern="ms: (.*)") / 1000 }} s,
    for {{ value("e/py/fast", "sum") }}{{ claim(same("e/py/fast", "e/py/slow")) }}.

    It is quick{{ claim(value("e/py/fast", "ms") < 5) }},
    and quicker{{ claim(value("e/py/fast", "ms") * 10 == value("e/py/slow", "ms")) }}.

    {{ output("e/py/fast") }}
"""


def test_it_is_shown_as_recorded_and_its_claims_meet_the_new_run(project):
    project.script(SCRIPT, 'volatile = ["ms", "laps"]\ncases = { fast = {}, slow = {} }')
    project.write({"mkdocs.yml": BILINGUAL, "docs/a.en.md": PAGE, "docs/a.zh.md": PAGE})
    project.write({"../clock": "2"}).asrun("record").expect(0)
    before = project.records()
    project.write({"../clock": "3"}).asrun("record").expect(0, "2 unchanged")
    project.asrun("check").expect(0, "2 ok")
    project.write({"../clock": "7"})
    ran = project.asrun("check", "--format", "json").expect(1, "docs/a.en.md:4", "is 7")
    assert "a.en.md:5" not in ran.output and "drift" not in ran.output
    assert json.loads(ran.output[ran.output.index("{\n") :])
    assert project.records() == before

    project.build(CI="1").expect(0)
    processor = project.read("experiments/records/e/py/fast.cpu.txt").split("processor: ")[1]
    processor = processor.partition("\n")[0]
    for name, said in (("a", f"Measured on {processor}"), ("zh/a", f"在 {processor} 上测得")):
        page = project.page(f"{name}/index.html")
        values = [(value.text, value.get("title")) for value in page.select(".asrun-value")]
        assert values == [("2", said), ("0.002", said), ("3", None)]
        assert said in page.select_one("figure").text

    project.write({"../clock": "4"}).asrun("record", "--force").expect(0, "2 recorded")
    assert "ms: 4\n" in project.output("e/py/fast.cpu")


def test_all_else_is_still_compared(project):
    source = "import time\nprint('ms:', time.time_ns())\nprint(open('../../rest').read())"
    project.script(source).write({"../rest": "items: 1"})
    project.asrun("record", "--repeat", "2").expect(1, 'volatile = ["ms"]')
    project.script(source, 'volatile = ["ms"]')
    project.asrun("record", "--repeat", "2").expect(0)
    project.write({"../rest": "items: 2"}).asrun("check").expect(1, " ms: <volatile>", "+items: 2")
    project.script(source, 'volatile = ["ms: "]').asrun("check").expect(2, "e.toml:3", "volatile")


def test_an_experiments_timings_stay_in_one_shard(project):
    manifest = f'volatile = ["ms"]\n{cases(4)}[plain]\nscript = "e.py"\n{cases(8)}'
    found = owners(project.script("", manifest), 4)
    assert len({number for file, number in found.items() if "/py/" in file}) == 1
    assert len(set(found.values())) == 4


def test_a_pack_renews_a_timing_when_forced_and_brings_a_missing_step(project, tmp_path):
    source = "import time\n# ANCHOR: s\nprint('ns:', time.time_ns())\n# ANCHOR_END: s\n"
    there, record = Machine(tmp_path / "far away"), "experiments/records/e/py/gpu.txt"
    project.write({"experiments/asrun.toml": DEVICE, "experiments/name.txt": "Abacus 9\n"})
    pack(project.script(source, ON_GPU + 'volatile = ["ns"]'), there).expect(0)
    there.job().expect(0)
    project.asrun("unpack", there.results).expect(0)
    first = project.output("e/py/gpu")
    (there.root / "results.json").unlink()
    there.job().expect(0)
    project.asrun("unpack", there.results).expect(0, "1 unchanged")
    assert project.output("e/py/gpu") == first
    project.asrun("unpack", "--force", there.results).expect(0, "1 recorded")
    assert project.output("e/py/gpu") != first

    project.edit(record, "steps: s=0-1\n", "")
    project.write({"docs/index.md": '{{ output("e/py", "s") }}'})
    project.asrun("unpack", there.results).expect(0, "now with the step s")
    project.build(CI="1").expect(0)
    assert "Measured on Abacus 9: ns." in project.page().text


def test_the_build_refuses_a_claim_that_check_would_not_find(project):
    claim = '{{ claim(value("e/py", "ms") < 5) }}'
    project.script("print('n: 1\\nms:', open('../../clock').read())", 'volatile = ["ms"]')
    project.write({"mkdocs.yml": MKDOCS + "  - pymdownx.snippets\n", "../clock": "2"})
    hidden = {
        "parts/a.md": claim,
        "docs/b.txt": '{{ claim("ms: 2" in output("e/py")) }}',
        "docs/c.txt": '{{ affected("python", value("e/py", "ms") < 5) }}',
    }
    page = "\n\n".join(f'--8<-- "{name}"' for name in hidden)
    ran = project.write(hidden).build(page).expect(1, "docs/index.md", *hidden.values())
    assert ran.output.count("`asrun check` would not find") == 3

    steady = '{{ claim(value("e/py", "n") == 1 and outcome("e/py") == "ok") }}'
    steady += '{{ claim("clock" in code("e/py")) }}'
    project.write({"parts/a.md": steady, "docs/b.md": f"{claim}\n\n{hidden['docs/c.txt']}"})
    project.build('--8<-- "parts/a.md"\n\n--8<-- "docs/b.md"').expect(0)
    project.write({"../clock": "7"}).asrun("check").expect(1, "docs/b.md:1", "docs/b.md:3")


def test_a_name_must_be_printed_or_written_by_some_cell(project):
    source = "import sys\nprint(f'{sys.argv[1]} ms: 1')"
    cases = "\ncases = { load = {}, train = {} }"
    project.script(source, 'volatile = ["load ms", "trian ms"]' + cases)
    project.asrun("record", "e/py/load").expect(0)  # the other case may yet print it
    said = "e.toml:3: in volatile: unknown key or file 'trian ms'. Did you mean 'train ms'?"
    project.asrun("record").expect(2, said)
    project.asrun("check", "e/py/load").expect(2, said)
    project.build("Text", CI="1").expect(1, said)
    project.script(source, 'volatile = ["load ms", "train ms"]' + cases)
    project.asrun("check").expect(0, "2 ok")
