"""Devices that nobody has recorded take one line."""

from project import BILINGUAL, GPU

NPU = '[devices.npu]\nlabel = { en = "NPU", zh = "神经网络处理器" }\nprobe = ["false"]\n'
CASES = 'devices = ["cpu", "gpu", "npu"]\ncases.a = {}\ncases.b = {}'
PAGE = '{{ matrix("e") }}\n\n{{ provenance("e") }}\n\n{{ output("e/py") }}'


def texts(page, selector):
    return [found.text.strip() for found in page.select(selector)]


def test_they_take_one_line_in_each_directive_and_language(project):
    project.script("print(1)", CASES).write({"experiments/asrun.toml": GPU + NPU})
    project.write({"mkdocs.yml": BILINGUAL, "docs/index.zh.md": PAGE}).build(PAGE).expect(0)
    page = project.page()
    assert texts(page, ".asrun-matrix thead th") == ["Program", "CPU"]
    assert texts(page, ".asrun-unrecorded") == ["Not recorded: GPU and NPU."] * 3
    assert not page.select(".asrun-missing")
    chinese = texts(project.page("zh/index.html"), ".asrun-unrecorded")
    assert chinese == ["未记录：GPU 和 神经网络处理器。"] * 3


def test_one_record_keeps_the_column(project):
    project.script("print(1)", CASES).write({"experiments/asrun.toml": GPU + NPU})
    project.write({"experiments/plugged": ""}).asrun("record", "e/py/a").expect(0)
    (project.root / "experiments/plugged").unlink()
    project.build(PAGE).expect(0)
    page = project.page()
    assert texts(page, ".asrun-matrix thead th") == ["Program", "CPU", "GPU"]
    assert texts(page, ".asrun-matrix td") == ["ran", "ran", "ran", "not recorded"]
    assert texts(page, ".asrun-table .asrun-unrecorded") == ["Not recorded: NPU."] * 2
    assert texts(page, ".asrun-case .asrun-unrecorded")[0].startswith("b · Not recorded: GPU")


def test_a_required_device_keeps_its_column(project):
    project.script("import absent_package", CASES).write({"experiments/asrun.toml": GPU + NPU})
    project.write({"docs/index.md": PAGE}).run(project.python, "-m", "mkdocs", "build").expect(0)
    assert texts(project.page(), ".asrun-matrix thead th") == ["Program", "CPU"]
    assert texts(project.page(), ".asrun-matrix td") == ["not recorded"] * 2


def test_a_case_or_a_table_with_no_record_still_shows(project):
    project.script("print(1)", 'cases.a = {}\ncases.b = { devices = ["npu"] }')
    project.write({"experiments/asrun.toml": NPU})
    project.build('{{ matrix("e") }}\n\n{{ matrix("e/py/b") }}').expect(0)
    some, none = project.page().select(".asrun-table")
    assert texts(some, "td") == ["ran", "not recorded"]
    assert none.text.strip() == "Not recorded: NPU."
