// Filters a parity table, and shows the variants and the row that the address names.
(() => {
  // Without the plugin this is inside each page, and instant navigation runs it again.
  if (window.asrunFilters) return;
  window.asrunFilters = true;

  // The script that an element names, loaded once. After a failure it is tried again.
  async function load(element) {
    element.loaded ??= new Promise((done) => {
      const script = document.head.appendChild(document.createElement("script"));
      Object.assign(script, { onload: () => done(script), onerror: () => done(), src: element.dataset.script });
    });
    const script = await element.loaded;
    if (script?.rows) return script;
    element.loaded = null;
  }

  // A long table's details are in a file for each group. A pick may have drawn them already.
  async function fill({ target }) {
    const group = target.matches(".asrun-results[open]") && target.closest("tbody[data-script]");
    const list = group && target.querySelector("dl");
    if (!list || list.querySelector("dt")) return;
    const script = await load(group);
    if (list.querySelector("dt")) return;
    if (script) return (list.innerHTML = script.rows[target.closest("tr").cells[0].textContent]);
    list.innerHTML = "<dd role=alert></dd>";
    list.firstChild.textContent = group.closest(".asrun-parity").dataset.failed;
  }

  function enable(form) {
    const table = form.closest(".asrun-parity");
    const rows = [...table.querySelectorAll("tbody tr:not(.asrun-group)")];
    const count = form.querySelector("output");

    function filter() {
      const { name, verdict, side } = Object.fromEntries(new FormData(form));
      const words = name.toLowerCase().split(/\s+/);
      for (const row of rows) {
        const cells = side ? [row.cells[Number(side) + 1]] : [...row.cells].slice(0, -1);
        const named = [row.cells[0], ...row.querySelectorAll("[data-side] > code")];
        const text = named.map((part) => part.textContent).join(" ").toLowerCase();
        const judged = !verdict || cells.some((c) => c.querySelector(`[data-is=${verdict}]`));
        row.hidden = row.matches(".asrun-alike") || !judged || !words.every((word) => text.includes(word));
      }
      for (const group of table.querySelectorAll("tbody")) {
        group.hidden = !group.querySelector("tr:not(.asrun-group, [hidden])");
      }
      const shown = rows.filter((row) => !row.hidden).length;
      count.textContent = count.dataset.text.replace("#", shown);
    }

    form.addEventListener("input", filter);
    form.addEventListener("submit", (event) => event.preventDefault());
    form.hidden = false;
    filter();
  }

  // The address holds the pick, so that a reload, a link and Back all keep it.
  async function pick(form) {
    const table = form.closest(".asrun-parity");
    const say = (text = "") => (form.lastElementChild.textContent = text);
    const query = new URLSearchParams(location.search);
    form.reset();
    say();
    for (const select of form.elements) {
      const id = query.get(select.name);
      if ([...select.options].some(({ value }) => value === id)) select.value = id;
      else if (id) say(form.dataset.unknown);
    }
    if (!form.loaded && !form.querySelector(":checked:not([selected])")) return;
    table.ariaBusy = true;
    const script = await load(form);
    table.ariaBusy = null;
    if (script) {
      script.draw(table, form);
      return table.querySelector(".asrun-filter").dispatchEvent(new Event("input"));
    }
    form.reset();
    say(form.dataset.failed);
  }

  function remember(form, how) {
    const url = new URL(location);
    for (const { name, value, selectedOptions } of form.elements)
      selectedOptions[0].defaultSelected ? url.searchParams.delete(name) : url.searchParams.set(name, value);
    // The row that the address names may not be among those that differ.
    if (how === "pushState" && (!url.hash || url.search.includes("from-"))) url.hash = form.parentNode.id;
    history[how](null, "", url);
    return pick(form);
  }

  // By the address and not by :target, which instant navigation does not always set.
  async function reveal({ hash } = location) {
    const rows = [...document.querySelectorAll(".asrun-rows tr[id]")];
    const row = rows.find(({ id }) => `#${encodeURIComponent(id)}` === hash);
    if (!row) return;
    const table = row.closest(".asrun-parity");
    if (row.matches(".asrun-alike")) {
      for (const select of table.querySelectorAll("[name^=from-]")) select.value = "";
      await remember(table.querySelector(".asrun-picker"), "replaceState");
    }
    if (row.closest("[hidden]")) {
      const form = table.querySelector(".asrun-filter");
      form.reset();
      form.dispatchEvent(new Event("input"));
    }
    row.querySelector("details")?.setAttribute("open", "");
    row.scrollIntoView();
  }

  const pickAll = () => Promise.all([...document.querySelectorAll(".asrun-picker")].map(pick));

  async function prepare() {
    document.querySelectorAll(".asrun-filter[hidden]").forEach(enable);
    for (const form of document.querySelectorAll(".asrun-picker")) {
      form.onchange = () => remember(form, "pushState");
      form.hidden = false;
    }
    await pickAll();
    reveal();
  }

  // Material's instant navigation replaces the content, and follows links, without an event.
  function start() {
    window.document$ ? document$.subscribe(prepare) : prepare();
    window.location$?.subscribe((url) => url.pathname === location.pathname && reveal(url));
  }

  document.readyState === "loading" ? addEventListener("DOMContentLoaded", start) : start();
  document.addEventListener("toggle", fill, true);
  addEventListener("popstate", pickAll);
  addEventListener("hashchange", () => reveal());
  addEventListener("load", () => reveal());
})();
