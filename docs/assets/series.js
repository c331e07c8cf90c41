// Runs before the theme's script.
{
  // The theme looks for its index under `base`, and each language has its own.
  const script = document.currentScript;
  const element = document.getElementById("__config");
  const config = JSON.parse(element.textContent);
  const worker = new URL("search.js", script.src);
  worker.searchParams.set("engine", config.search.split("/").pop());
  const base = script.dataset.home.replace(/\/?$/, "/");
  element.textContent = JSON.stringify({ ...config, base, search: worker });
  // It also asks for a sitemap.xml beside each link whose rel is exactly "alternate".
  for (const link of document.querySelectorAll("link[rel=alternate]")) link.rel += " ";
  document.querySelector(".md-search").ariaLabel = document.querySelector(".md-search__input").ariaLabel;
}

addEventListener("DOMContentLoaded", () => {
  for (const formula of document.querySelectorAll(".arithmatex")) {
    const displayMode = formula.tagName === "DIV";
    katex.render(formula.textContent.trim().slice(2, -2), formula, { displayMode, throwOnError: false });
  }
  setTimeout(keepReachable); // once the theme has wrapped the tables
  setTimeout(nameAnnotations);
});

// The theme leaves their links without a name.
function nameAnnotations() {
  for (const number of document.querySelectorAll("a > [data-md-annotation-id]"))
    number.parentElement.ariaLabel = `(${number.dataset.mdAnnotationId})`;
}

// What scrolls sideways must show it, and be within the keyboard's reach. The theme sees to the
// second only for code, and undoes it on a touch screen.
function keepReachable() {
  const reach = (changes) => {
    for (const { target } of changes)
      if (!target.hasAttribute("tabindex") && target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  };
  const [resized, changed] = [new ResizeObserver(reach), new MutationObserver(reach)];
  for (const box of document.querySelectorAll("pre > code, div.arithmatex, .md-typeset__scrollwrap")) {
    if (!box.closest(".asrun:not(.asrun-bare), .asrun-evidence")) box.classList.add("asrun-sideways");
    resized.observe(box);
    changed.observe(box, { attributeFilter: ["tabindex"] });
  }
}

// The language switch keeps the place. Where a heading's id is translated, its number serves.
{
  const headings = [...document.querySelectorAll("article :is(h2, h3)[id]")];
  const passed = (element) => scrollY > 0 && element.offsetParent && element.getBoundingClientRect().top < 120;
  document.querySelector(".series-language").addEventListener("click", ({ currentTarget: link }) => {
    link.search = location.search; // the variants picked in a table
    const target = document.querySelector(":target");
    const top = target?.getBoundingClientRect().top;
    const places = [...document.querySelectorAll("article :is(h2, h3, .asrun, .asrun-case)[id]")];
    link.hash = (top >= 0 && top < innerHeight ? target : places.findLast(passed))?.id ?? "";
    sessionStorage.heading = headings.includes(target) && link.hash === location.hash
      ? headings.indexOf(target)
      : headings.findLastIndex(passed);
  });
  const heading = headings[sessionStorage.heading];
  delete sessionStorage.heading;
  const named = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (heading && !named) location.replace(`#${heading.id}`);
}
