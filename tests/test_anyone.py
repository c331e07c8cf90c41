"""asrun as others get it: installed outside the checkout, in sites that are not the series."""

import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from project import REPO, Project
from test_serve import serving, shows

UV = shutil.which("uv", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
SITE = {"mkdocs.yml": "site_name: Mine # ours\n", "docs/index.md": "# Home\n"}
LIBRARY = '[package]\nname = "shapes"\nversion = "1.2.3"\nedition = "2021"\n'
AREA = "pub fn area(side: u8) -> u8 { side * side }"
EXAMPLE = 'fn main() { println!("area: {}", shapes::area(std::hint::black_box(20))); }'
PAGE = """
    ---
    title: Sums
    ---

    # It is {{ value("e/py", "total") }}

    True{{ claim(value("e/py", "total") == 6) }}, and `{{ output("e/py") }}` stays.

    {{ output("e/py") }}
"""


class Installed(Project):
    """A site whose commands come from one environment, and from nothing of the checkout."""

    def __init__(self, root, environment, target):
        super().__init__(root, {"CARGO_TARGET_DIR": str(target)})
        del self.env["PYTHONPATH"]
        self.bin = environment / "bin"
        self.write(SITE)

    def call(self, program, *args):
        return self.run(self.bin / program, *args)


def new_environment(folder, *packages):
    shell = Project(folder / "shell")
    del shell.env["PYTHONPATH"]
    shell.run(UV, "venv", "--python", sys.executable, folder / "env").expect(0)
    shell.run(UV, "pip", "install", "--compile", "--python", folder / "env", *packages).expect(0)
    return folder / "env"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source distribution, so that one is whole too."""
    folder = tmp_path_factory.mktemp("wheel")
    Project(folder).run(UV, "build", "--python", sys.executable, "-o", "dist", REPO).expect(0)
    return next(folder.glob("dist/*.whl"))


@pytest.fixture(scope="module")
def environment(wheel):
    return new_environment(wheel.parents[1], wheel)


@pytest.fixture(scope="module")
def successors(wheel, tmp_path_factory):
    packages = (wheel, "properdocs==1.6.7", "properdocs-theme-mkdocs", "zensical==0.1.6")
    return new_environment(tmp_path_factory.mktemp("successors"), *packages)


@pytest.fixture
def site(tmp_path, environment, target):
    return Installed(tmp_path / "library", environment, target)


def test_the_wheel_holds_the_package_and_brings_nothing_of_the_series(wheel, site):
    entries = [entry.filename for entry in zipfile.ZipFile(wheel).infolist() if not entry.is_dir()]
    names = {name for name in entries if ".dist-info/" not in name}
    files = [path for path in (REPO / "hooks/asrun").rglob("*") if path.is_file()]
    own = {p.relative_to(REPO / "hooks").as_posix() for p in files if p.suffix != ".pyc"}
    assert names == own
    for module in ("torch", "numpy", "material", "pymdownx", "mkdocs_static_i18n"):
        site.call("python", "-c", f"import {module}").expect(1, "No module named")
    for command in ("init", "new", "status", "record", "check", "review", "schema"):
        site.call("asrun", command, "--help").expect(0)


def test_pip_installs_it_from_git(tmp_path, target):
    source = Project(tmp_path / "source")
    shutil.copytree(REPO / "hooks", source.root / "hooks")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPO / name, source.root)
    author = ("-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false")
    for command in (("init",), ("add", "."), (*author, "commit", "-m", "a")):
        source.run("git", *command).expect(0)
    site = Installed(tmp_path / "site", new_environment(tmp_path, "pip"), target)
    site.call("pip", "install", "--no-compile", f"git+{source.root.as_uri()}").expect(0)
    site.call("asrun", "init").expect(0)
    site.call("asrun", "new", "first", "--no-rust").expect(0)
    site.call("mkdocs", "build", "--strict").expect(0)
    assert "add up to 10" in site.page("first/index.html").text


def test_a_python_library_with_only_a_script(site):
    """Installed as its authors would have it: editable, from src/."""
    site.write({"src/sums/__init__.py": "total = sum", "docs/index.md": PAGE})
    site.script("import sums\nprint('total:', sums.total([1, 2, 3]))")
    link = next(site.bin.parent.glob("lib/*/site-packages")) / "sums.pth"
    link.write_text(str(site.root / "src"))
    site.call("asrun", "init").expect(0)
    site.call("mkdocs", "build", "--strict").expect(0)
    assert site.page().h1.text == "It is 6"
    assert "It is 6" in site.read("site/search/search_index.json")
    assert "assets/asrun/asrun.css" in site.read("site/index.html")
    site.call("asrun", "check").expect(0)
    site.write({"src/sums/__init__.py": "total = max"})
    site.call("asrun", "status").expect(1, "src/sums/__init__.py changed")
    site.call("mkdocs", "build").expect(1, "docs/index.md:7", "this claim is false")


@pytest.mark.parametrize("crate", [".", "crates/shapes"])
def test_a_rust_library_at_the_root(site, crate):
    manifest = f'[rs]\ncrate = "../{crate}"\nexample = "big"\nbuilds = ["debug", "release"]\n'
    site.write({"Cargo.toml": '[workspace]\nmembers = ["crates/*"]\nresolver = "2"\n'}).write(
        {
            f"{crate}/Cargo.toml": LIBRARY,
            f"{crate}/src/lib.rs": AREA,
            f"{crate}/examples/big.rs": EXAMPLE,
            "rust-toolchain.toml": (REPO / "rust-toolchain.toml").read_text(),
        }
    )
    site.lock(".").call("asrun", "init").expect(0)
    site.call("asrun", "new", "sum").expect(0, os.path.normpath(f"{crate}/examples/sum.rs"))
    site.write({"experiments/e.toml": manifest + 'expect = { debug = "panic" }'})
    site.write({"docs/index.md": '{{ code("e/rs") }}\n\n{{ output("e/rs") }}'})
    site.call("mkdocs", "build", "--strict").expect(0)
    for text in ("shapes::area", "attempt to multiply with overflow", "area: 144"):
        assert text in site.page().text
    assert not (site.root / "target").exists()
    site.write({"docs/index.md": "# Other prose"}).call("asrun", "status").expect(0)
    site.edit(f"{crate}/src/lib.rs", "side * side", "side + side")
    site.call("asrun", "status", "e").expect(1, "src/lib.rs changed")


def test_under_properdocs(tmp_path, successors, target):
    site = Installed(tmp_path, successors, target).script("print('total: 6')")
    (site.root / "mkdocs.yml").rename(site.root / "properdocs.yml")
    site.write({"docs/index.md": PAGE}).call("asrun", "init").expect(0, "properdocs.yml")
    site.call("properdocs", "build", "--strict").expect(0, "recorded  e/py")
    assert site.page().h1.text == "It is 6"
    site.edit("docs/index.md", "== 6", "== 7")
    site.call("properdocs", "build").expect(1, "docs/index.md:7", "this claim is false")
    site.python = str(successors / "bin/python")
    with serving(site, module="properdocs") as url:
        shows(url, "this claim is false")
        site.script("print('total: 7')").write({"docs/new.md": "# New"})
        shows(url, "It is 7", without=["this claim is false"])
        shows(url + "new/", "New")


def test_under_zensical(tmp_path, successors, target):
    config = """
        [project]
        site_name = "Mine"
        watch = ["runs"]
        theme.language = "zh"
    """
    site = Installed(tmp_path, successors, target).script("print('total: 6')\nprint('<b> 六')")
    (site.root / "mkdocs.yml").unlink()
    (site.root / "experiments").rename(site.root / "runs")
    site.write({"zensical.toml": config, "docs/index.md": PAGE})
    site.call("asrun", "init").expect(2, "Zensical runs no plugins")
    site.write({"zensical.toml": config + '    markdown_extensions.asrun = { dir = "runs" }'})
    site.call("asrun", "init").expect(0, "runs/schemas/manifest.json")
    site.call("zensical", "build").expect(0)
    assert "未记录" in site.page().h1.text
    site.call("asrun", "record").expect(0)
    site.call("zensical", "build").expect(0)
    page = site.page()
    assert "It is 6" in page.h1.text
    assert "<b> 六" in page.select_one(".asrun-output pre").text
    assert page.code.text == '{{ output("e/py") }}'
    assert ".asrun" in page.style.string
    search = site.read("site/search.json")
    assert "It is 6" in search and "asrunqx" not in search and ".asrun" not in search
    site.edit("docs/index.md", "== 6", "== 7")
    site.call("zensical", "build").expect(1, "docs/index.md:7", "this claim is false")
