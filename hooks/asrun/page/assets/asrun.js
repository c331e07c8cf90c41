// Conveniences only: all evidence can be read without scripts.
addEventListener("DOMContentLoaded", () => {
  for (const button of document.querySelectorAll(".asrun-copy")) button.hidden = !navigator.clipboard;
});

addEventListener("click", async ({ target }) => {
  target.closest?.(".asrun-evidence a")?.closest("[popover]").hidePopover?.();
  if (!target.matches?.(".asrun-copy")) return;
  await navigator.clipboard.writeText(target.previousElementSibling.textContent);
  target.textContent = target.dataset.done;
  setTimeout(() => (target.textContent = target.dataset.label), 1500);
});
