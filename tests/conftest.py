import os
import shutil

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from project import REPO, Project

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
expect.set_options(timeout=60_000)  # it only ends a test that would hang


@pytest.fixture(scope="session", autouse=True)
def untouched_records():
    """Some records come from hardware that is not here, and cannot be made again."""

    def look():
        paths = (REPO / "experiments/records").rglob("*.txt")
        return {(path.relative_to(REPO).as_posix(), path.read_bytes()) for path in paths}

    before = look()
    yield
    changed = sorted({name for name, _ in before ^ look()})
    assert not changed, "a test, or a command beside the tests, changed the checkout's records"


@pytest.fixture(scope="session")
def target(tmp_path_factory):
    """One target folder for many checkouts, as on an author's machine."""
    return tmp_path_factory.mktemp("target")


@pytest.fixture
def project(tmp_path, target):
    return Project(tmp_path / "book", {"CARGO_TARGET_DIR": str(target)})


@pytest.fixture(scope="session")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not chromium:
        refuse = pytest.fail if os.environ.get("CI") else pytest.skip
        refuse("Browser tests need chromium on PATH, or its path in CHROMIUM.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        yield launched
        launched.close()


@pytest.fixture
def tab(browser):
    with browser.new_context() as context:
        yield context.new_page()
