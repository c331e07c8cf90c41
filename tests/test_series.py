"""The series' own prose follows its programs. Each test works on a copy of the checkout."""

import re
import shutil

import pytest

from project import REPO, Project, copy_of_the_series

pytestmark = pytest.mark.xdist_group("series")


@pytest.fixture
def series(tmp_path):
    """The pages of one experiment, on a plain theme, with the user's target folder."""

    def copy(name):
        project = Project(tmp_path / "我的 书")
        shutil.copytree(
            REPO / "crates", project.root / "crates", ignore=shutil.ignore_patterns("target")
        )
        # After an edit, other devices' records would stay on the page, stale, with the old numbers.
        records = f"experiments/records/{name}"
        others = shutil.ignore_patterns("*cuda.*", "*arm64.*", "*avx2.*", "*.next.*")
        shutil.copytree(REPO / records, project.root / records, ignore=others)
        files = [f"experiments/{name}.toml", "experiments/asrun.toml", "pyproject.toml"]
        files += ["rust-toolchain.toml", ".python-version"]
        files += [path.relative_to(REPO) for path in REPO.glob("experiments/*.py")]
        project.write({file: (REPO / file).read_bytes() for file in files})
        # Nor are they here, or candle would be compiled for each.
        absent = re.sub(r"(?m)^probe = .*", 'probe = ["false"]', project.read(files[1]))
        project.write({files[1]: absent})
        # The same goes for its next version, so directives that name it fall back to the locked one.
        project.write({files[0]: re.sub(r"(?m)^versions = .*next.*", "", project.read(files[0]))})
        for language in ("en", "zh"):
            text = (REPO / f"docs/{name}.{language}.md").read_text("utf-8")
            text = re.sub(r', version=("next"|\[[^]]*\])', "", text)
            unlinked = re.sub(r"\]\(\w+\.md[^)]*\)", "](index.md)", text)
            project.write({f"docs/{language}.md": unlinked.encode()})
        return project

    return copy


def test_no_record_depends_on_the_checkout_of_asrun_itself():
    records = (REPO / "experiments/records").rglob("*.txt")
    assert not [path for path in records if re.search(r"(?m)^input: .* hooks/", path.read_text())]


def test_p05_follows_its_programs(series):
    project = series("p05")
    project.edit("experiments/p05.py", "300", "310")
    project.build().expect(1, "this claim is false")
    project.edit("crates/pita-t/src/bin/p05_intsum.rs", "300", "310")
    project.build().expect(0)
    for language in ("en", "zh"):
        page = project.page(f"{language}/index.html")
        assert re.findall(r"\d+", page.h1.text) == ["300", "44"]
        assert not re.search(r"\b(290|34|145)\b", page.text, re.ASCII)


def test_no_record_holds_a_trace_of_a_machine():
    traces = re.compile(r"/home/|/root/|/Users/|/tmp/|registry/src|thread '[^']*' \(\d+\)|\x1b")
    records = list(REPO.glob("experiments/records/**/*.txt"))
    assert records
    assert [path for path in records if traces.search(path.read_text("utf-8"))] == []


def test_the_site_builds_with_neither_torch_nor_rust(tmp_path):
    project = copy_of_the_series(tmp_path / "series")
    project.write({"../bare/torch.py": "raise SystemExit('torch was imported')"})
    ran = project.build(PATH="", PYTHONPATH=str(tmp_path / "bare")).expect(0)
    assert "asrun:" not in ran.output
    assert "attempt to add with overflow" in project.page("zh/p05/index.html").text
