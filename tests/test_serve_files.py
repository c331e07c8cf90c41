"""Files that come and go under `mkdocs serve`, also in the middle of a build."""

import pytest

from project import wait_for
from test_serve import GATE, falls_silent, fetch, held_build, serving, shows

EDITED = "# Home\n\nEdited.\n"
MODES = pytest.mark.parametrize("mode", ["true", "false", "dirty"])


def serving_with(project, mode, hook):
    """The hook stands for the author, so that a change falls on a known step of the build."""
    plugin = "asrun" if mode == "dirty" else f"asrun: {{incremental: {mode}}}"
    config = f"site_name: Test\nhooks: [own.py]\nplugins: [{plugin}]\n"
    project.write({"mkdocs.yml": config, "own.py": GATE + hook})
    return serving(project, "--dirty" if mode == "dirty" else "")


@MODES
def test_a_page_that_goes_in_mid_build_is_no_failure(project, mode):
    hook = """
    def on_nav(nav, config, files):
        if os.path.exists("../gate") and os.path.exists("docs/gone.md"):
            os.remove("docs/gone.md")
    """
    with serving_with(project.write({"docs/gone.md": "# Gone\n"}), mode, hook) as url:
        project.write({"../gate": "", "docs/index.md": EDITED})
        held_build(project)  # the next one
        assert "gone.md" not in fetch(url)
        (project.root / "../gate").unlink()
        shows(url, "Edited", without=["Gone"])


@MODES
def test_a_folder_that_a_build_has_missed_comes_back(project, mode):
    hook = """
    def on_pre_build(config):
        if os.path.exists("../once"):
            os.rename("docs/part", "../part")

    def on_files(files, config):
        if os.path.exists("../once"):
            os.rename("../part", "docs/part")
            os.remove("../once")
    """
    with serving_with(project.write({"docs/part/a.md": "# Alpha\n"}), mode, hook) as url:
        project.write({"../once": "", "docs/index.md": EDITED})
        wait_for(lambda: not (project.root / "../once").exists())
        falls_silent(project)
        assert "part/a/" in fetch(url)


@MODES
def test_a_save_between_reading_and_writing_a_page_arrives(project, mode):
    hook = """
    def on_page_markdown(markdown, page, config, files):
        if "Edited." in markdown:
            open("docs/index.md", "w").write("# Home\\n\\nAnd again.")
            time.sleep(0.05)
    """
    with serving_with(project, mode, hook) as url:
        project.write({"docs/index.md": EDITED})
        shows(url, "And again.")


def test_a_file_that_cannot_be_read_is_named_until_it_is_repaired(project):
    page, config = project.root / "docs/old.md", project.root / "mkdocs.yml"
    away = project.root / "../away.yml"
    with serving(project) as url:
        for mistake, repair, name, cause in [
            (lambda: page.write_bytes("# 形状".encode("gbk")), page.unlink, "old.md", "can't decode"),
            (lambda: page.symlink_to("nowhere.md"), page.unlink, "old.md", "No such file"),
            (lambda: config.rename(away), lambda: away.rename(config), "mkdocs.yml", "does not exist"),
        ]:  # fmt: skip
            mistake()
            shows(url, name, cause)
            assert cause in project.read("../log")
            repair()
            shows(url, without=[cause])
