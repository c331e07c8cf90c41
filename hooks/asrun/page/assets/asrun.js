// Conveniences only: all evidence can be read without scripts.
(() => {
  // Without the plugin this is inside each page, and instant navigation runs it again.
  if (window.asrunCopies) return;
  window.asrunCopies = true;

  function enable() {
    for (const button of document.querySelectorAll(".asrun-copy")) button.hidden = !navigator.clipboard;
    // The theme readthedocs gives every table this class, and is about to wrap those that have it.
    for (const table of document.querySelectorAll(".asrun-table > table, .asrun-rows")) table.classList.remove("docutils");
  }

  // Material's instant navigation replaces the content without loading a document.
  const start = () => (window.document$ ? document$.subscribe(enable) : enable());
  document.readyState === "loading" ? addEventListener("DOMContentLoaded", start) : start();
  addEventListener("asrun-swap", enable);

  // A browser copies only what it shows, but a backtrace is of use only whole.
  const folded = (node) => (node?.closest ? node : node?.parentElement)?.closest("pre:has(.asrun-frames)");
  addEventListener("copy", (event) => {
    const selection = getSelection();
    const range = selection.rangeCount && selection.getRangeAt(0);
    if (!range || range.collapsed || !folded(range.commonAncestorContainer)) return;
    event.clipboardData.setData("text/plain", range.toString());
    event.preventDefault();
  });
  // Material's button takes this attribute in place of the text.
  addEventListener("click", ({ target }) => {
    const code = folded(target)?.querySelector("code");
    if (code) code.dataset.copy = code.textContent;
  }, { capture: true });

  addEventListener("click", async ({ target }) => {
    target.closest?.(".asrun-evidence a")?.closest("[popover]").hidePopover?.();
    if (!target.matches?.(".asrun-copy")) return;
    await navigator.clipboard.writeText(target.previousElementSibling.textContent);
    target.textContent = target.dataset.done;
    setTimeout(() => (target.textContent = target.dataset.label), 1500);
  });
})();
