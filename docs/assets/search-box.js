// The theme searches when a key comes up, and none does after a paste by mouse, a drop or dictation.
document.querySelector(".md-search__input").addEventListener("input", ({ target }) => {
  target.dispatchEvent(new KeyboardEvent("keyup"));
});
