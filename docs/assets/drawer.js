// The menu of a narrow window, by keyboard. The theme builds it from labels, which take no focus,
// and from panes that slide over each other, all of which do.
{
  const narrow = matchMedia("(max-width: 76.234375em)"); // the theme's own limit
  const toggle = document.getElementById("__drawer");
  const button = document.querySelector(".md-header [for=__drawer]");
  const drawer = document.querySelector(".md-sidebar--primary");
  const labels = [...drawer.querySelectorAll("label")];
  const isOpen = () => narrow.matches && toggle.checked;

  const front = () =>
    [...drawer.querySelectorAll(".md-nav--primary, input:checked ~ nav")].findLast(
      (pane) => pane.offsetWidth && !pane.parentElement.closest("input:not(:checked) ~ nav"),
    );

  function arrange() {
    button.ariaExpanded = isOpen();
    for (const part of drawer.querySelectorAll("[inert]")) part.inert = false;
    for (const part of document.querySelectorAll(".md-content, .md-sidebar--secondary, .md-footer")) part.inert = isOpen();
    for (const label of labels) label.tabIndex = isOpen() ? 0 : -1;
    drawer.inert = narrow.matches && !toggle.checked;
    if (!isOpen()) return;
    const pane = front();
    for (const below of pane.querySelectorAll("input ~ nav")) below.inert = true;
    for (let part = pane; part !== drawer; part = part.parentElement)
      for (const other of part.parentElement.children) other.inert = other !== part && !other.matches("input");
  }

  Object.assign(button, { tabIndex: 0, role: "button", ariaLabel: drawer.querySelector("nav").ariaLabel });
  narrow.addEventListener("change", arrange);
  addEventListener("change", ({ target }) => {
    if (target !== toggle && !drawer.contains(target)) return;
    arrange();
    // Focus must not scroll a pane that is still sliding in.
    if (isOpen()) front().querySelector("label").focus({ preventScroll: true });
  });
  addEventListener("keydown", (event) => {
    const { key, target } = event; // the theme sees to Enter
    if (key === " " && (target === button || labels.includes(target))) target.click();
    else if (key === "Escape" && isOpen()) toggle.click(), button.focus();
    else return;
    event.preventDefault();
  });
  arrange();
}
