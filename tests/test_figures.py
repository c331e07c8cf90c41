"""Files in ASRUN_OUT, and the `figure` directive."""

import re
import shutil
import textwrap
from io import BytesIO
from urllib.parse import unquote, urlparse

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from asrun.model import pictures
from asrun.model.pictures.drift import difference
from dask_cluster import DaskCluster
from project import MKDOCS, wait_for
from test_packs import DEVICE, Machine, pack, recorded_directly
from test_review import review
from test_serve import fetch, serving
from test_shared import SHARED, touch, with_library

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200">{}</svg>'
CURVE = SVG.format('<path d="M0 0L{} 50"/><text>{}</text>')
# What it draws lies outside the repository, so a change of it is drift and stales nothing.
COPY = '[sh]\ncommand = ["sh", "-c", "cp -R ../../drawn/. \\"$ASRUN_OUT\\"; echo $ASRUN_OUT/x"]\n'
PAGE = '{{ figure("e/sh", "图 1.svg", alt="A <b> \\"curve\\"") }}'
PLOTS = """
    import os
    import matplotlib.pyplot as plt
    top, label = open("../../data").read().split()
    def draw():
        plt.plot([0.3, float(top), 0.1, 1])
        plt.title(label)
    draw()
    plt.show()
    plt.figure("the loss")
    draw()
    plt.figure()
    draw()
    for name in ("own.svg", "own.png"):
        plt.savefig(os.path.join(os.environ["ASRUN_OUT"], name))
"""
TRAVELS = """
    import os, colorsys
    os.chdir(os.environ["ASRUN_OUT"])
    # ANCHOR: s
    print(os.getcwd())
    # ANCHOR_END: s
    open("a.svg", "w").write('<svg viewBox="0 0 9 9"><title>重</title></svg>')
    open("b.bin", "wb").write(bytes(range(256)))
"""


@pytest.fixture
def drawn(project):
    files = {"experiments/e.toml": COPY, "../drawn/图 1.svg": CURVE.format(100, "loss")}
    project.write(files | {"docs/index.md": PAGE}).asrun("record").expect(0)
    return project


def stored(project, name):
    (path,) = (project.root / "experiments/records").rglob(name)
    return path


def test_a_file_is_recorded_shown_compared_and_reviewed(drawn):
    assert drawn.output("e/sh/cpu") == "$ASRUN_OUT/x\n"
    drawn.build(CI="1").expect(0)
    image = drawn.page().img
    assert (image["alt"], image["width"], image["height"]) == ('A <b> "curve"', "400", "200")
    assert drawn.read(f"site/{unquote(image['src'])}") == stored(drawn, "*.svg").read_text()
    before = drawn.records()
    drawn.write({"../drawn/图 1.svg": CURVE.format(100.001, "loss")}).asrun("check").expect(0)
    drawn.asrun("record").expect(0, "1 unchanged")
    drawn.write({"../drawn/图 1.svg": CURVE.format(100, "less")})
    drawn.asrun("check").expect(1, "图 1.svg: the text 'loss' became 'less'", "docs/index.md:1")
    assert drawn.records() == before
    url = re.search(r"file:\S+", review(drawn, "a\n").expect(0).output)[0]
    with open(unquote(urlparse(url).path), encoding="utf-8") as file:
        assert len({image["src"] for image in BeautifulSoup(file, "html.parser")("img")}) == 2
    assert "less" in stored(drawn, "*.svg").read_text()


def test_a_missing_or_edited_file_is_noticed_and_an_orphan_pruned(drawn):
    path, before = stored(drawn, "*.svg"), drawn.records()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    drawn.asrun("status").expect(0)
    path.write_text(CURVE.format(1, "forged"))
    drawn.asrun("status").expect(1, "图 1.svg was edited")
    path.unlink()
    drawn.build(CI="1").expect(1, "图 1.svg is missing")
    drawn.write({"../drawn/notes.txt": "text"}).asrun("record", "--prune").expect(0)
    assert len(drawn.records()) == len(before) + 1
    drawn.write({"experiments/e.toml": ""}).asrun("record", "--prune").expect(0, "notes.txt")
    assert not list((drawn.root / "experiments/records").iterdir())


def test_faults_of_a_page_and_of_a_file(drawn):
    faults = {
        '"图 1.svg"': "needs alt=",
        '"图 2.svg", alt="a"': "Did you mean '图 1.svg'?",
        '"a.html", alt="a"': "is no picture",
    }
    page = "\n\n".join(f'{{{{ figure("e/sh", {call}) }}}}' for call in faults)
    drawn.build(page).expect(1, *faults.values())
    cases = {
        "head -c 2000001 /dev/zero > a.png": "limits.figure",
        "echo text > a.png": "not the picture that its name says",
        "echo '<svg' > a.svg": "not well-formed",
        "cp $OLDPWD/h.svg .": "'h.svg' into ASRUN_OUT, which draws from 'photo.png'",
        "ln -s .. a": "not a plain file",
        "touch .gitignore": "does not start with a dot",
        "touch $(seq 101)": "more than 100 files",
    }
    manifest = "".join(
        f'[p{n}]\ncommand = ["sh", "-c", "cd $ASRUN_OUT; {line}"]\n' for n, line in enumerate(cases)
    )
    photo = SVG.format('<image href="photo.png"/>')
    drawn.write({"experiments/bad.toml": manifest, "experiments/h.svg": photo})
    drawn.asrun("record", "bad").expect(1, "bad.toml:3", "7 failed", *cases.values())


def test_matplotlib_is_captured_the_same_each_time(project):
    project.script(PLOTS).write({"../data": "0.7 loss"}).asrun("record").expect(0)
    before = project.records()
    names = sorted(name.rpartition("/")[2] for name in before)
    assert names == ["cpu.txt", "figure-1.svg", "own.png", "own.svg", "the-loss.svg"]
    assert project.output("e/py/cpu") == ""
    assert not any(b"atplotlib" in data for name, data in before.items() if ".files" in name)
    project.asrun("record", "--force", "--repeat", "1").expect(0)  # in a new process
    assert project.records() == before
    project.write({"../data": "0.7000001 loss"}).asrun("check").expect(0)
    for data in ("0.71 loss", "0.7 less"):
        project.write({"../data": data}).asrun("check").expect(1, *(f"{n}:" for n in names[1:]))


def test_capturing_a_figure_adds_nothing_to_the_output(project):
    source = r"""
        import matplotlib.pyplot as plt
        plt.figure("aux", figsize=(0.1, 0.1), layout="constrained").add_subplot()
    """
    project.script(source).asrun("record").expect(0)
    assert project.output("e/py/cpu") == ""
    assert stored(project, "*.svg").name == "aux-1.svg"


@pytest.mark.parametrize(
    ("plot", "message"),
    [
        (r"plt.title(r'$\nonsense$')", "could not draw 'figure-1.svg'"),
        (r"plt.title(r'$\nonsense$'); plt.show()", "Unknown symbol"),
        ("warnings.simplefilter('ignore'); plt.title('重')", "font lacks '重'"),
    ],
)
def test_a_faulty_plot_fails_only_a_page_that_shows_it(project, plot, message):
    project.script(f"import matplotlib.pyplot as plt, warnings\n{plot}\nprint('done')")
    project.build('{{ claim(output("e/py") | trim == "done") }}').expect(0)
    project.build('{{ figure("e/py", "figure-1.svg", alt="A plot") }}').expect(1, message)


@pytest.mark.parametrize(
    "part",
    [
        '<image xmlns:x="http://www.w3.org/1999/xlink" x:href="photo.png"/>',
        '<image href="data:image/svg+xml,photo"/>',
        '<use href="photo.svg#a"/>',
        '<rect fill="url(photo.svg#a)"/>',
        "<style>rect { mask: URL('photo.png') }</style>",
        '<rect style="mask: u\\72l(photo.png)"/>',
    ],
)
def test_an_svg_that_would_lose_a_part_is_refused(part):
    with pytest.raises(ValueError, match=r"photo.*put all of it inside"):
        pictures.cleaned("a.svg", SVG.format(part).encode())


def test_a_volatile_file_is_not_compared(drawn):
    drawn.write({"experiments/e.toml": COPY + 'volatile = ["图 1.svg"]'})
    drawn.write({"../drawn/图 1.svg": CURVE.format(7, "x")}).asrun("check").expect(0)
    drawn.build(CI="1").expect(0)
    assert "Measured on" in drawn.page().text


@given(st.integers(0, 400), st.floats(-0.1, 0.1), st.integers(1, 50), st.sampled_from([1, 1000]))
def test_noise_is_no_drift_and_a_moved_point_is(x, noise, step, scale):
    def curve(at):
        path = f'<path transform="scale({scale})" d="M0 0L{at / scale} 50"/>'
        return pictures.cleaned("a.svg", SVG.format(path).encode())

    assert pictures.cleaned("a.svg", curve(x)) == curve(x)
    assert not difference("a.svg", curve(x), curve(x + noise), str.__eq__)
    assert difference("a.svg", curve(x), curve(x + step), str.__eq__)


@pytest.mark.parametrize(("grey", "pixels", "drifts"), [(254, 10_000, False), (240, 9, False), (240, 10_000, True), (0, 2, True)])  # fmt: skip
def test_pixels(grey, pixels, drifts):
    def png(data):
        Image.frombytes("L", (100, 100), data.ljust(10_000, b"\xff")).save(file := BytesIO(), "png")
        return file.getvalue()

    assert bool(difference("a.png", png(b""), png(bytes([grey] * pixels)), str.__eq__)) == drifts


def test_in_a_browser_nothing_acts_or_moves(drawn, browser):
    acts = """
        <script>document.title = "ran"</script><style>@import "a.css"; @font-face { font-family: b; src: url(b.woff) } text { font-family: b }</style>
        <image onerror="alert(1)"/><rect cursor="u\\72l(g.png), auto"/>
        <a href="javascript:alert(1)"><set attributeName="href" to="javascript:alert(1)"/><text y="20">Kept</text></a>
        <foreignObject><iframe xmlns="http://www.w3.org/1999/xhtml" src="h.html"/></foreignObject>
    """
    svg = '<?xml-stylesheet href="i.css"?>' + SVG.format(acts).replace(
        ">", ' onload="alert(1)">', 1
    )
    drawn.write({"../drawn/图 1.svg": svg}).asrun("record").expect(0)
    drawn.write({"mkdocs.yml": MKDOCS + "theme: {name: material, font: false}"}).build().expect(0)
    (path,) = (drawn.root / "site").glob("*.svg")
    assert not re.search("script|alert", path.read_text())
    with browser.new_context(viewport={"width": 320, "height": 600}) as context:
        tab, asked = context.new_page(), []
        tab.on("request", lambda request: asked.append(request.url))
        tab.goto(path.as_uri())
        assert asked == [path.as_uri()] and tab.locator("text").text_content() == "Kept"
        tab.route("**/*.svg", lambda route: None)  # it never arrives
        tab.goto((drawn.root / "site/index.html").as_uri(), wait_until="domcontentloaded")
        box = tab.locator(".asrun-picture img").bounding_box()
        assert box["width"] < 320 and box["height"] == pytest.approx(box["width"] / 2, abs=1)


def test_they_travel_in_packs_shards_and_the_cluster(project, tmp_path):
    there = Machine(tmp_path / "far away")
    project.write({"experiments/asrun.toml": DEVICE, "experiments/name.txt": "Abacus 9\n"})
    direct = recorded_directly(project.script(TRAVELS, 'devices = ["gpu"]'))
    assert len(direct) == 3 and b"steps: s=0-1" in direct["e/py/gpu.txt"]
    pack(project, there).expect(0)
    there.job().expect(0)
    project.asrun("unpack", there.results).expect(0)
    assert project.records() == direct

    project.script(TRAVELS).asrun(
        "record", "--prune", "--shard", "1/1", "--copy-to", "../copy"
    ).expect(0)
    direct, records = project.records(), project.root / "experiments/records"
    shutil.rmtree(records)
    with DaskCluster(tmp_path) as cluster:
        cluster.add(one="gpu")
        project.asrun("record", "--scheduler", cluster.address).expect(0)
    assert project.records() == direct
    shutil.rmtree(records)
    shutil.move(tmp_path / "copy", records)
    assert project.records() == direct


def test_serve_shows_new_figures_steps_and_timings(project):
    page = '{{ figure("e/py", "a.svg", alt="a") }}\n\n{{ output("e/py", "s") }}'
    project.script(TRAVELS.replace("os.getcwd()", '"ms: 1"'), 'volatile = ["ms"]')
    project.write({"docs/index.md": page, "docs/other.md": "Before"})

    def figure(url):
        image = BeautifulSoup(fetch(url), "html.parser").select_one(".asrun-picture img")
        return fetch(url + image["src"]) if image else ""

    def step(url):
        return [pre.text for pre in BeautifulSoup(fetch(url), "html.parser").select("figure pre")]

    with serving(project) as url:
        wait_for(lambda: "重" in figure(url) and step(url) == ["ms: 1"])
        project.write(
            {"experiments/e.py": TRAVELS.replace("os.getcwd()", '"ms: 2"').replace("重", "轻")}
        )
        wait_for(lambda: step(url) == ["ms: 2"])
        assert "轻" in figure(url) and "Measured on" in fetch(url)
        project.write({"docs/other.md": "After"})
        wait_for(lambda: "After" in fetch(url + "other/"))
        assert "轻" in figure(url)  # from the whole build


def test_a_rust_program_writes_one_too(project):
    source = """
        fn main() {
            let out = std::env::var("ASRUN_OUT").unwrap();
            std::fs::write(format!("{out}/a.svg"), r#"<svg viewBox="0 0 200 100"/>"#).unwrap();
        }
    """
    project.crate(source).build('{{ figure("e/rs", "a.svg", alt="a") }}').expect(0)
    assert project.page().img["width"] == "200"
    assert "ASRUN_OUT=. cargo run" in project.page().text


def test_records_that_share_their_inputs_keep_their_files(project, tmp_path):
    with_library(project).write({"experiments/lib/base.py": textwrap.dedent(TRAVELS) + "N = 1\n"})
    project.asrun("record", "--copy-to", "../copy").expect(0)
    before = project.records()
    assert b"\nshared: " in before["e/py/a1.cpu.txt"]
    assert len(list((tmp_path / "copy").rglob("a.svg"))) == 4
    touch(project)
    project.asrun("record", "--prune").expect(0, "4 renewed")
    assert [name for name, _ in project.records().items() - before.items()] == [SHARED]
    project.build('{{ figure("e/py/a1", "a.svg", alt="a") }}', CI="1").expect(0)


def test_check_notices_a_fence_that_starts_to_draw(project):
    fence = '```sh exec="on"\ncp -R ../drawn/. "$ASRUN_OUT"\n```\n'
    config = "site_name: T\nplugins: [asrun: {fences: true}]\n"
    (project.root.parent / "drawn").mkdir()
    project.write({"mkdocs.yml": config, "docs/index.md": fence}).asrun("record").expect(0)
    project.write({"../drawn/a.svg": SVG.format("")}).asrun("check").expect(1, "the figure a.svg")
