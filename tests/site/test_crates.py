"""A port that a reader downloads builds alone, and prints what its page shows."""

import os
import re
import shlex
import subprocess
import zipfile
from contextlib import nullcontext
from functools import partial
from urllib.parse import urljoin

import pytest

from asrun import api
from asrun.run.downloads import Downloads
from project import REPO
from reader import LANGUAGES

pytestmark = pytest.mark.xdist_group("site")

PAGES, LIBRARIES = ("port", "minilm", "resnet", "gpt2"), ("candle", "burn")
NUMBER = r"-?\d+\.\d+"


@pytest.mark.parametrize("home", LANGUAGES.values())
@pytest.mark.parametrize("page", PAGES)
def test_a_port_links_to_its_crates(site, home, page):
    links = site.html(f"{home}{page}/").select(".series-crates a")
    found = [urljoin(f"{home}{page}/", link["href"]) for link in links]
    assert found == [f"crates/{page}-{library}.zip" for library in LIBRARIES]


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("page", PAGES)
def test_a_crate_builds_alone_and_prints_its_record(site, tmp_path, page, library):
    series = api.Site(REPO)
    cell = series.of_programs(f"{page}/{library}")[0]
    zipfile.ZipFile(site.folder / f"crates/{page}-{library}.zip").extractall(tmp_path)
    [crate] = tmp_path.iterdir()
    readme = (crate / "README.md").read_text()
    assert re.findall(r"(\w{64})  downloads/(.+)", readme) == [
        (download.sha256, download.path) for download in cell.downloads
    ]
    command = shlex.split(re.search(r"(?m)^cargo run .*", readme)[0])
    if cell.axes["build"] == "debug":  # whose dependencies are compiled already
        command.remove("--release")
    models = Downloads(print, fetches=True).laid_out(cell) if cell.downloads else nullcontext()
    env = os.environ | {"CARGO_TARGET_DIR": str(api.target_folder())}
    run = partial(subprocess.run, command, cwd=crate, env=env, capture_output=True, text=True)
    with models as folder:
        if folder:
            assert f"no folder downloads/{cell.downloads[0].model}." in run().stderr
            (crate / "downloads").symlink_to(folder)  # where the README's `hf download` puts them
        ran = run()
    assert ran.returncode == 0 and "warning" not in ran.stderr, ran.stderr
    recorded = (crate / "expected.txt").read_text()
    assert recorded == api.Evidence(series).status(cell).record.output
    assert re.sub(NUMBER, "", ran.stdout) == re.sub(NUMBER, "", recorded)
    got, expected = ([*map(float, re.findall(NUMBER, text))] for text in (ran.stdout, recorded))
    assert got == pytest.approx(expected, abs=cell.settings.tolerance.abs)
