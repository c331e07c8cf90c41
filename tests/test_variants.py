"""Parity tables by device, build and version."""

import re

import pytest

from asrun.model import Site
from asrun.page.usage import Usage
from project import GPU

LAMP = """
import os, sys
device, case = os.environ["ASRUN_DEVICE"], sys.argv[1]
lines = {f"op{n}": f"i64 [] [{n}]" for n in range(22)} | {
    "gelu": "f32 [] [1]",
    "gelu@grad": "f32 [] [2]",
    "resize": "f32 [] [1]",
    "resize@empty": "f32 [0] []",
    "index": "error <b>out</b> of range",
    "noise": "f32 [] [1]",
}
if device != "cpu":
    lines |= {"index": "error refused", "noise": "f32 [] [1.00001]", "op3": "i64 [] [-3]"}
if device == "gpu":
    lines |= {"gelu@grad": "f32 [] [7]", "resize@empty": "panic <i>no</i>", "index": "f32 [] [0]"}
for key, text in (lines if case == "main" else {"host": "i64 [] [0]"}).items():
    print(f"{key}: {text}")
"""
MANIFEST = """
[ref]
script = "lamp.py"
cases = { main = {}, host = {} }

[lamp]
script = "lamp.py"
devices = ["cpu", "gpu", "arm", "far"]
tolerance = { rel = 1e-4 }
cases = { main = {}, host = { devices = ["cpu", "arm", "far"] } }
"""
DEVICES = f"""
{GPU}
[devices.arm]
label = {{ en = "Arm (emulated)", zh = "Arm（模拟）" }}
probe = ["true"]
[devices.far]
probe = ["false"]
"""


def lamp_in(project):
    files = {"lamp.py": LAMP, "e.toml": MANIFEST, "asrun.toml": DEVICES, "plugged": ""}
    return project.write({f"experiments/{name}": text for name, text in files.items()})


@pytest.fixture
def lamp(project):
    return lamp_in(project)


def claims(*conditions):
    return "\n\n".join(f"{{{{ claim({condition}) }}}}" for condition in conditions)


def test_claims_on_variants_hold_until_a_cell_is_not_current(lamp):
    gpu = 'differences("e/lamp", "cpu", "gpu"'
    page = claims(
        'verdict("e/ref", "e/lamp", "gelu", device="cpu", on="gpu") == "values"',
        'verdict("e/ref", "e/lamp", "gelu@plain", on="gpu") == "same"',
        f'{gpu}) == ["op3", "gelu", "resize", "index"]',
        f'{gpu}, verdict="values") == ["op3", "gelu"]',
        f'{gpu}, verdict="error") == ["resize"]',
        f'{gpu}, verdict="accepts") == ["index"]',
        f'{gpu}, inputs=["grad", "empty"]) == ["gelu", "resize"]',
        f'{gpu}, rows=["noise", "gelu"], verdict="same") == ["noise"]',
        'differences("e/lamp", "gpu", "arm", verdict="error") == ["index"]',
    )
    lamp.build(page).expect(0)
    assert len(lamp.page().select(".asrun-claim.asrun-verified")) == 9

    (lamp.root / "experiments/plugged").unlink()
    lamp.edit("experiments/lamp.py", "[7]", "[2]")
    lamp.build().expect(0)
    assert len(lamp.page().select(".asrun-claim.asrun-unverified")) == 9


def test_tables_name_the_variant_and_show_what_differs(lamp):
    lamp.build(
        """
        {{ differences("e/lamp", "cpu", "gpu", labels={"cpu": "Host"}) }}

        {{ parity("e/ref", "e/lamp", on="arm", verdict="values") }}

        {{ differences("e/lamp", "cpu", "far") | length }}
        """
    ).expect(0)
    changes, table = lamp.page().select(".asrun-rows")
    assert [th.text for th in changes.select("thead th")[1:3]] == ["Host", "GPU"]
    assert changes.select_one("#row-resize [data-is]").text == "fails only here empty"
    results = [part.text for part in changes.select("#row-gelu dl > *")]
    assert results == ["grad", "Host f32 [] [2]", "GPU f32 [] [7]"]
    assert [th.text for th in table.select("thead th")[1:3]] == ["ref", "lamp, Arm (emulated)"]
    assert [a.text for a in table.select("th a")] == ["op3"]
    assert "0" not in lamp.page().select_one(".asrun-value").text


def test_faults_in_naming_variants(lamp):
    faults = {
        'differences("e/lamp", "cpu", "gpus")': "Did you mean 'gpu'?",
        'differences("e/lamp", "cpu", "")': "unknown device, build or version",
        'differences("e/lamp", "cpu", "gpu arm")': "names two devices",
        'differences("e/lamp", "locked", "cpu")': "the cells disagree",
        'differences("e/lamp", "cpu locked", "cpu")': "Name what sets the two variants apart",
        'differences("e/lamp", "cpu", "gpu", inputs="grads")': "Did you mean 'grad'?",
        'parity("e/ref", "e/lamp", device="cpu", labels={"@grads": "g"})': "Did you mean '@grad'?",
        'claim("gelo" not in differences("e/lamp", "cpu", "gpu"))': "Did you mean 'gelu'?",
        'parity("e/lamp", "e/ref", device="cpu", on="gpu")': "in e/ref: unknown device",
        'parity("e/ref/host", "e/lamp/host", variants=true)': "Choose one with device=",
    }
    ran = lamp.build("\n\n".join(f"{{{{ {directive} }}}}" for directive in faults)).expect(1)
    reports = re.split(r"index\.md:\d+: ", ran.output)[1:]
    for report, (directive, cause) in zip(reports, faults.items(), strict=True):
        assert directive in report
        assert cause in report


def test_reports_find_the_pages_that_name_a_variant(lamp):
    uses = [
        '{{ claim(verdict("e/ref", "e/lamp", "gelu", device="cpu", on="gpu") == "same") }}',
        '{{ parity("e/ref", "e/lamp", device="cpu", variants=true) }}',
        '{{ parity("e/ref", "e/lamp", device="cpu", on="arm") }}',
    ]
    site = Site(lamp.write({"docs/index.md": "\n\n".join(uses)}).root)
    (cell,) = [cell for cell in site.of_programs("e/lamp/main") if cell.device == "gpu"]
    assert [use.directive for use in Usage(site).of(cell)] == uses[:2]
