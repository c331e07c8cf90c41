"""The site in a narrow window, and by keyboard."""

import io

import pytest
from PIL import Image, ImageStat

from reader import PHONE

pytestmark = pytest.mark.xdist_group("site")

# Whether the reader can see what has the focus, once the menu has stopped sliding.
_FOCUS = """async () => {
  await Promise.allSettled(document.querySelector(".md-sidebar").getAnimations({ subtree: true }).map((a) => a.finished));
  const part = document.activeElement;
  const { x, y, width, height } = part.getBoundingClientRect();
  return {
    text: part.innerText.trim(),
    menu: !!part.closest(".md-sidebar--primary"),
    seen: part.contains(document.elementFromPoint(x + width / 2, y + height / 2)),
  };
}"""


def press(page, key):
    page.keyboard.press(key)
    return page.evaluate(_FOCUS)


def tab_to(page, text):
    for _ in range(20):
        focus = press(page, "Tab")
        assert focus["menu"] and focus["seen"], focus
        if focus["text"] == text:
            return
    raise AssertionError(f"the keyboard never reaches {text}")


@pytest.mark.parametrize(("width", "key"), [(360, "Enter"), (1100, "Space")])
def test_the_menu_works_by_keyboard(read, site, width, key):
    reader = read("p05/", viewport={"width": width, "height": 900}).drawn()
    page = reader.page
    button = page.get_by_role("button", name="Navigation")
    page.locator(".md-content a").first.focus()
    assert not press(page, "Shift+Tab")["menu"]

    button.focus()
    assert press(page, key) == {"text": "Tensors", "menu": True, "seen": True}
    assert button.get_attribute("aria-expanded") == "true"
    assert reader.barriers() == []
    press(page, "Escape")
    assert button.and_(page.locator(":focus")).get_attribute("aria-expanded") == "false"

    press(page, key)
    press(page, key)  # back to the list of sections
    tab_to(page, "Look it up")
    press(page, key)
    tab_to(page, "Devices")
    page.keyboard.press("Enter")
    page.wait_for_url(site.url + "devices/")
    assert reader.faults == []


def test_a_wide_window_gets_its_menu_and_its_page_back(read):
    page = read("p05/", viewport=PHONE).page
    page.get_by_role("button", name="Navigation").click()
    page.set_viewport_size({"width": 1400, "height": 900})
    page.wait_for_function("!document.querySelector('[inert]')")


@pytest.mark.parametrize(
    ("path", "box"),
    [
        ("p07/", ".asrun-compile-error pre > code"),
        ("p05/", ".asrun-table:has(.asrun-matrix)"),
        ("recurrent/", ".md-typeset__scrollwrap"),
        ("manual/manifest/", "div.highlight pre > code"),
    ],
)
def test_a_shadow_shows_the_side_on_which_more_follows(read, path, box):
    page = read(path, viewport=PHONE).drawn().page
    page.wait_for_selector(".asrun-sideways, .asrun-table", state="attached")
    wide = next(
        b for b in page.locator(box).all() if b.evaluate("b => b.scrollWidth > b.clientWidth + 40")
    )

    def shadows():
        picture = Image.open(io.BytesIO(wide.screenshot())).convert("L")
        width, height = picture.size
        edges = (picture.crop((x, 0, x + 1, height)) for x in (3, width - 4))
        return [ImageStat.Stat(edge).median[0] < 230 for edge in edges]

    assert shadows() == [False, True]
    wide.evaluate("box => (box.scrollLeft = box.scrollWidth)")
    assert shadows() == [True, False]


def test_a_laptop_shows_the_cuda_columns_without_scrolling(read):
    page = read("p01/", viewport={"width": 1366, "height": 768}).drawn().page
    table = page.locator(".asrun-table:has(.asrun-matrix)")
    frame = table.bounding_box()
    column = table.get_by_role("columnheader", name="CUDA").last.bounding_box()
    assert column["x"] + column["width"] <= frame["x"] + frame["width"]
