import re

import pytest

from project import GPU

SOURCE = """
print("total: 290")
print("loss: 1.5e-1")
print("shape: [2, [3, -4.0], NaN]")
print("type: U8")
print("flag: True")
"""
TOTAL = 'value("e/py", "total")'


def page(claims):
    return "\n\n".join(f"Text{{{{ claim({claim}) }}}}." for claim in claims)


@pytest.fixture
def site(project):
    project.write({"experiments/asrun.toml": GPU + "[devices.twin]"})
    return project.script(SOURCE, 'devices = ["cpu", "twin", "gpu"]')


def test_true_claims_are_marked(site):
    claims = [
        f"{TOTAL} == 290",
        f"0 < {TOTAL} % 256 <= 34 and not {TOTAL} == 34",
        'close(value("e/py", "loss"), 0.150001) and not close(value("e/py", "loss"), 0.16)',
        'value("e/py", "shape")[1] == [3, -4] and isnan(value("e/py", "shape") | last)',
        'close(value("e/py", "shape"), [2, [3, -4], nan])',
        'value("e/py", "type") in ["U8", "U32"] and value("e/py", pattern="U(\\\\d)") == 8',
        '"type: U8" in output("e/py") and "print" in code("e/py")',
        'output("e/py", start="flag").startswith("flag")',
        'outcome("e/py") == "ok" and same("e/py", device=["cpu", "twin"])',
        'version("e/py", "python").split(".")[0] == "3"',
    ]
    site.build(page(claims)).expect(0)
    assert len(site.page().select(".asrun-verified")) == len(claims)


def test_no_claim_passes_by_accident(site):
    faults = {
        f"{TOTAL} == 34": "value('e/py', 'total') is 290",
        f'{TOTAL} != "290"': "compares a number with text",
        'value("e/py", "type") != 8': "compares text with a number",
        'value("e/py", "flag") != true': "compares text with a boolean",
        f'{TOTAL} not in ["290"]': "compares a number with text",
        f'{TOTAL} not in output("e/py")': "expected text, found a number",
        'value("e/py", "type") > "A"': "expected a number, found text",
        TOTAL: "must be true or false",
        f"not {TOTAL}": "expected a boolean",
        f'{TOTAL} == 290 or value("e/py", "totl") == 1': "Did you mean 'total'",
        'outcome("e/py") != "panics"': "Did you mean 'panic'",
        'same("e/py", device="cpu")': "nothing to compare",
        '"" in output("e/py")': "empty text",
        'value("e/py", "type") | int == 0': "cannot work this out",
        f"{TOTAL} / 0 == 1": "cannot work this out",
        "1 == 1": "reads no record",
        'output("e/py").__class__ == 1': "cannot hold this kind",
        f"{TOTAL} = 290": "malformed directive",
    }
    output = site.build(page(faults)).expect(1).output
    reports = {int(part.partition(":")[0]): part for part in output.split("docs/index.md:")[1:]}
    for number, message in enumerate(faults.values()):
        assert message in reports[1 + 2 * number]


def test_recording_again_cannot_make_a_false_claim_pass(site):
    site.build(page([f"{TOTAL} == 290"])).expect(0)
    site.edit("experiments/e.py", "290", "300")
    site.asrun("record").expect(0)
    site.build().expect(1, "docs/index.md:1", "== 290", "is false", "is 300")


def test_a_claim_that_needs_a_missing_cell_is_unverified_under_not_too(site):
    missing = ['value("e/py", "total", device="gpu") == 1', 'same("e/py")']
    missing += ['"x" in output("e/py", device="gpu")', 'outcome("e/py", device="gpu") == "ok"']
    site.build(page([*missing, *(f"not ({claim})" for claim in missing)])).expect(0)
    assert len(site.page().select(".asrun-unverified")) == 8
    assert not site.page().select(".asrun-verified")


def test_a_mark_says_whether_it_ran_or_read_and_where_it_did_not_run(site):
    ran, read = 'value("e/py", "total", device="cpu") == 290', '"total" in code("e/py")'
    site.build(page([ran, read, f"{ran} and {read}"])).expect(0)
    marks, opened = site.page().select(".asrun-claim"), site.page().select(".asrun-evidence")
    assert ["asrun-read" in mark["class"] for mark in marks] == [False, True, False]
    said = [[" ".join(p.text.split()) for p in each.select("p")[:2]] for each in opened]
    where = "e/py: Ran on CPU. This says nothing about twin. Not run on GPU."
    assert said == [
        ["Checked against the recorded runs", where],
        ["Read in the source. Nothing was run to check this", "e/py: Not run on GPU."],
        ["Checked against the recorded runs, and read in the source", where],
    ]
    assert [mark["aria-label"] for mark in marks] == [words for words, _ in said]
    assert "Checked" not in opened[1].text

    # A stale record is no evidence, but it shows that the program did run there.
    site.write({"experiments/plugged": ""}).asrun("record").expect(0)
    (site.root / "experiments/plugged").unlink()
    site.edit("experiments/e.py", "U8", "I8")
    site.build(page([ran])).expect(0)
    assert site.page().select_one(".asrun-coverage").text.endswith("nothing about twin and GPU.")


@pytest.mark.parametrize("way", ["click", "tap", "keyboard"])
def test_a_mark_opens_its_evidence_without_javascript(site, browser, way):
    site.build(page([f"{TOTAL} == 290"]) + '\n\n{{ output("e/py") }}').expect(0)
    with browser.new_context(has_touch=True, java_script_enabled=False) as context:
        tab = context.new_page()
        tab.route("http*://**", lambda route: route.abort())  # the default theme asks a CDN
        tab.goto((site.root / "site/index.html").as_uri())
        mark, evidence = tab.locator(".asrun-claim"), tab.locator(".asrun-evidence")
        assert not evidence.is_visible()
        mark.press("Enter") if way == "keyboard" else getattr(mark, way)()
        assert evidence.is_visible()
        assert "290" in evidence.inner_text() and "Not checked on GPU" in evidence.inner_text()
        assert tab.locator(evidence.locator("a").first.get_attribute("href")).count() == 1


def verdicts(project, lines, holding, refused):
    """Each of `holding` is verified and each of `refused` fails, with V(key) for a value."""

    def spelt(claims):
        return page(re.sub(r"V\((\w+)\)", r'value("e/py", "\1")', claim) for claim in claims)

    if lines:
        project.script(f"print({lines!r})")
    project.build(spelt(holding)).expect(0)
    assert len(project.page().select(".asrun-verified")) == len(holding)
    output = project.build(spelt(refused)).expect(1).output
    reports = {int(part.partition(":")[0]): part for part in output.split("docs/index.md:")[1:]}
    for number, (claim, message) in enumerate(refused.items()):
        assert message in reports.get(1 + 2 * number, "it passed"), claim


def test_only_a_test_for_nan_may_look_at_one(project):
    lines = "x: nan\ny: NaN\none: 1\nsome: [0.0, nan]\ndeep: [[1, 2], [3, -nan]]\nt: tensor(nan)"
    holding = [
        "isnan(V(x)) and isnan(V(t)) and not isnan(V(one)) and not isnan(V(deep)[0])",
        "isnan(V(some) | last) and V(some) | first == 0 and V(some) | length == 2",
        "isnan(V(some) | sum) and isnan((V(x) - 1) | abs | round)",
        "close(V(x), V(y)) and close(V(some), [0, nan]) and not close(V(one), nan)",
    ]
    refused = """V(x) != 0; V(one) != nan; not V(x) > 1; V(x) != V(y); V(x) not in [1, 2]
        5 not in V(some); V(deep) != [[0]]; V(some) | max < 1; V(some) | min == 0; V(t) != 1
        V(some) | sort | first == 0; V(some) | sum != 1; V(x) ** 0 == 1; V(x) | string != "1"
        V(x) ~ "" != "1"; not close(V(x), 1); not close(V(some), [0]); not isnan(V(some))
        close(V(some) | sum, V(x)); not close(V(x) * 2, 2); V(t) != 'tensor(1.)'"""
    verdicts(project, lines, holding, dict.fromkeys(re.split(r"; |\n +", refused), "NaN"))


def test_arrays_read_as_numpy_and_pytorch_print_them(project):
    project.script(
        """
        import numpy as np, torch
        grid = [[1, -2], [-3, 4]]
        print("row:", np.array([1, -2, -3]))
        print("grid:", np.array(grid))
        print("below:", np.array(grid), sep="\\n")
        print("cube:", repr(np.array([grid, grid], np.int8)))
        print("long:", np.arange(100) * -1.5)
        print("words:", np.array(["a", "b c"]))
        print("flags:", np.array([True, False]))
        print("scalars:", [np.float32(0.5), torch.tensor(2)])
        print("tensor:", torch.tensor(grid, dtype=torch.float64, requires_grad=True) * 1)
        print("loss:", torch.tensor(0.25, requires_grad=True) * 1)
        print("shape:", torch.zeros(2, 3).shape)
        print("cut:", np.arange(2000))
        print("cuts:", torch.zeros(50, 50))
        print("complex:", np.array([1 + 2j, 3.5 - 4j]))
        print("open: [1 -2")
        print("step: [1/3] done")
        """
    )
    holding = [
        "V(row) == [1, -2, -3] and V(row) | sum == -4 and -2 in V(row)",
        "V(grid) == [[1, -2], [-3, 4]] and V(below) == V(grid) and V(cube) == [V(grid), V(grid)]",
        "V(long) | length == 100 and V(long) | min == -148.5",
        'V(words) == ["a", "b c"] and "b" not in V(words) and V(flags) == ["True", "False"]',
        "V(scalars) == [0.5, 2] and close(V(tensor), V(grid)) and V(loss) * 4 == 1",
        'V(shape) == [2, 3] and V(shape) == "torch.Size([2, 3])" and V(shape) != "torch.Size([2])"',
        '"float64" in V(tensor) and V(loss).startswith("tensor(") and V(step) == "[1/3] done"',
    ]
    refused = {
        "V(row) | length == 1": "is false",
        'V(row) != "[1 -2 -3]"': "compares an array with text",
        "V(cut) | length < 100": "leaves items out",
        "V(cuts) == V(cuts)": "leaves items out",
        "V(complex) | length > 2": "not a real number",
        "V(open) | length > 2": "not closed",
        "V(grid) | max | max == 1": "expected a number, found a list",
        'V(step) | max == "o"': "expected a list, found text",
    }
    verdicts(project, "", holding, refused)


def test_nothing_is_claimed_of_an_empty_list(project):
    holding = ["V(none) == [] and V(none) | length == 0 and V(two) != []"]
    refused = """V(none) | sum < 1; 1 not in V(none); close(V(none), V(none)); not isnan(V(none))
        V(two)[5:] == V(two)[6:]; V(bare) == V(none); V(none) | sort == []"""
    refused = dict.fromkeys(re.split(r"; |\n +", refused), "this list is empty")
    refused['output("e/py").startswith("")'] = "empty text"
    refused["close(V(two), [7, 7], abs=inf)"] = "abs is finite"
    verdicts(project, "none: []\ntwo: [1, 2]\nbare: tensor([])", holding, refused)


def test_a_row_that_is_missing_from_a_table_must_exist(project):
    project.script('print("add: i64 [] [1]")', '[twin]\nscript = "e.py"')
    table = 'parity("e/py", "e/twin"'
    refused = {
        f'"ad" not in {table})': "Did you mean 'add'",
        f'"add" not in {table}, verdict="values")': "this list is empty",
    }
    verdicts(project, "", [f'"add" in {table})'], refused)


def test_same_compares_each_side_with_the_other(project):
    both, cases = 'devices = ["cpu", "twin"]', "cases = {x = {}, y = {}}"
    programs = {
        "one": ("1", ""),
        "ones": ("1", f"{both}\n{cases}"),
        "also": ("1", cases),
        "twos": ("2", f"{both}\n{cases}"),
        "more": ("1", "cases = {x = {}, y = {}, z = {}}"),
        "uneven": ("1", f"cases.x = {{{both}}}\ncases.y = {{}}"),
        "split": ("1 + (__import__('os').environ['ASRUN_DEVICE'] == 'twin')", both),
        "silent": ("end=''", both),
    }
    manifest = "".join(f'[{n}]\nscript = "{n}.py"\n{keys}\n' for n, (_, keys) in programs.items())
    project.write({f"experiments/{n}.py": f"print({code})" for n, (code, _) in programs.items()})
    project.write({"experiments/e.toml": manifest, "experiments/asrun.toml": "[devices.twin]"})
    holding = [
        'same("e/ones", "e/also") and not same("e/ones", "e/twos") and same("e/one", "e/ones/x")',
        'not same("e/split") and not same("e/split", "e/ones/x")',
    ]
    refused = {
        'same("e/one", "e/twos")': "e/one has no cell of the case 'y'",
        'same("e/ones", "e/more")': "e/ones has no cell of the case 'z'",
        'not same("e/ones", "e/more")': "e/ones has no cell of the case 'z'",
        'not same("e/one", "e/split")': "agree in some cells and not in others",
        'same("e/uneven")': "e/uneven/y (cpu) is the only cell",
        'same("e/ones", "e/ones")': "nothing to compare",
        'same("e/silent")': "print nothing",
    }
    verdicts(project, "", holding, refused)


def test_a_slow_pattern_is_refused(project):
    project.script("print('a' * 60 + '!')")
    project.build('{{ value("e/py", pattern="^(?:a|aa)+$") }}').expect(1, "more than 2 seconds")


def test_values_are_not_equal_by_what_was_cut_from_them(project):
    lines = (
        "w: Parameter containing:\ntensor([1., 2.],\n       requires_grad=True)\n"
        "v: Parameter containing:\ntensor([1., 3.], requires_grad=True)\n"
        "a: {'x': 1,\n 'y': 2}\nb: {'x': 1,\n 'y': 3}\n"
        "p: <masked>\nq: <masked>\none: same\ntwo: same\ndone"
    )
    holding = ["V(w) == [1, 2] and V(w) != V(v)", "V(one) == V(two)", 'V(p) == "<masked>"']
    refused = {
        "V(a) == V(b)": "may go on",
        "'y' not in V(a)": "may go on",
        "V(p) == V(q)": "does not hold what",
        'V(p) != "0"': "does not hold what",
        'value("e/py", "one", pattern="(nan)?") != "nan"': "'one' with pattern",
    }
    verdicts(project, lines, holding, refused)


def test_a_number_keeps_its_spelling_as_text(project):
    holding = ['V(v) | string == "2.10" and "v" ~ V(v) == "v2.10" and V(v) == 2.1', "V(a) != V(b)"]
    lines = "v: 2.10\na: 12e345\nb: 98e765"
    verdicts(project, lines, holding, {'V(v) | string == "2.1"': "is false"})


def test_same_refuses_arrays_with_items_left_out(site):
    site.write({"experiments/e.py": "print('[0. 0. 0. ... 0. 0. 0.]')"})
    site.build(page(['same("e/py", device=["cpu", "twin"])'])).expect(1, "items left out")
