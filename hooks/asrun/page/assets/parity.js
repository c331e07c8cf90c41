// Shows the filter, the variants and the row that the address names, and loads a row's details.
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
    if (!group || target.filled) return;
    const script = await load(group);
    if (target.filled) return;
    const list = target.querySelector("dl:not([class])");
    const [details, examples, fixes] = script?.rows[target.closest("tr").cells[0].textContent] ?? ["<dd role=alert></dd>", "", ""];
    if (!list.querySelector("dt")) list.innerHTML = details;
    list.querySelector("[role=alert]")?.append(group.closest(".asrun-parity").dataset.failed);
    list.insertAdjacentHTML("beforebegin", fixes);
    list.insertAdjacentHTML("afterend", examples);
    for (const button of target.querySelectorAll(".asrun-copy")) button.hidden = !navigator.clipboard;
    target.filled = Boolean(script);
  }

  const filterOf = (table) => table.querySelector(".asrun-filter").filter;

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
      return filterOf(table).draw();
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
  async function reveal() {
    const { hash } = location;
    const rows = [...document.querySelectorAll(".asrun-rows tr[id]")];
    const row = rows.find(({ id }) => `#${encodeURIComponent(id)}` === hash);
    if (!row) return;
    const table = row.closest(".asrun-parity");
    if (row.matches(".asrun-group")) return row.scrollIntoView();
    if (row.matches(".asrun-alike")) {
      for (const select of table.querySelectorAll("[name^=from-]")) select.value = "";
      await remember(table.querySelector(".asrun-picker"), "replaceState");
    }
    if (row.hidden) filterOf(table).clear("replaceState");
    row.querySelector("details")?.setAttribute("open", "");
    row.scrollIntoView();
  }

  function recall() {
    for (const form of document.querySelectorAll(".asrun-filter")) form.filter?.recall();
    return Promise.all([...document.querySelectorAll(".asrun-picker")].map(pick));
  }

  async function prepare() {
    document.querySelectorAll(".asrun-filter").forEach((form, at) => (form.filter ??= asrunFilter(form, at)));
    for (const form of document.querySelectorAll(".asrun-picker")) {
      form.onchange = () => remember(form, "pushState");
      form.hidden = false;
    }
    await recall();
    reveal();
  }

  // Material's instant navigation replaces the content, and follows links, without an event.
  function start() {
    window.document$ ? document$.subscribe(prepare) : prepare();
    window.location$?.subscribe((url) => url.pathname === location.pathname && setTimeout(prepare));
  }

  document.readyState === "loading" ? addEventListener("DOMContentLoaded", start) : start();
  document.addEventListener("toggle", fill, true);
  // A link to the row that the address names already fires no event.
  document.addEventListener("click", ({ target }) => target.closest(".asrun-rows a")?.hash === location.hash && reveal());
  addEventListener("asrun-swap", prepare);
  addEventListener("popstate", recall);
  addEventListener("hashchange", () => reveal());
  addEventListener("load", () => reveal());
})();
