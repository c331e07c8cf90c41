// A parity table's filter. The address holds it, so that a reload, a link and Back all keep it.
window.asrunFilter = (form, number) => {
  const { fold, path, named, nearest } = asrunNames;
  const SILENT = ["values", "missing", "accepts", "shape"];
  const table = form.closest(".asrun-parity");
  const [count, none] = [form.querySelector("output"), form.querySelector(".asrun-none")];
  const field = form.elements.name;
  const controls = [...form.querySelectorAll("input, select")];
  const key = ({ name }) => (number ? `${name}-${number + 1}` : name); // a page may have several
  const rows = [...table.querySelectorAll("tbody tr:not(.asrun-group)")].map((element) => {
    const [name, aliases] = [element.cells[0].textContent, element.dataset.aliases?.split(" ") ?? []];
    const calls = [...element.querySelectorAll("[data-side] > code")].map((code) => code.textContent);
    return { element, name, aliases, text: fold([name, ...aliases, ...calls].join(" ")) };
  });

  function matching(query) {
    const holding = (words) => rows.filter(({ text }) => words.every((word) => text.includes(word)));
    const found = [...named(rows, query), ...holding(fold(query).split(/\s+/))];
    // Half of a name, as in `nn.Conv`.
    const last = path(query).at(-1);
    return new Set(found.length || !last ? found : rows.filter(({ name }) => fold(name).startsWith(last)));
  }

  function is(cell, choice) {
    if (choice === "silent") return SILENT.some((verdict) => is(cell, verdict));
    if (choice === "direct") return !is(cell, "workaround") && !is(cell, "absent") && cell.querySelector("[data-is]:not([data-is=unverified])");
    return cell.querySelector(`[data-is=${choice}]`);
  }

  // The boxes of one set are alternatives, and all sets must hold.
  function conditions() {
    const sets = [...form.querySelectorAll("fieldset:has(:checked)")].map((set) => {
      const choices = [...set.querySelectorAll(":checked")].map(({ value }) => value);
      return (cells) => choices.some((choice) => is(cells[set.dataset.cell], choice));
    });
    const verdict = form.elements.verdict.value;
    return [...sets, (cells) => !verdict || [...cells].slice(0, -1).some((cell) => is(cell, verdict))];
  }

  function offer(near) {
    const buttons = near.map(({ name }) => Object.assign(document.createElement("button"), { type: "button", value: name, textContent: name }));
    const list = none.querySelector("span");
    list.replaceChildren(list.firstChild, ...buttons);
    list.hidden = !near.length;
  }

  function draw() {
    const [found, wanted] = [matching(field.value), conditions()];
    for (const row of rows) {
      const { element } = row;
      element.hidden = element.matches(".asrun-alike") || !found.has(row) || !wanted.every((holds) => holds(element.cells));
    }
    const links = table.querySelectorAll(".asrun-groups a");
    table.querySelectorAll("tbody").forEach((group, at) => {
      group.hidden = !group.querySelector("tr:not(.asrun-group, [hidden])");
      if (links[at]) links[at].hidden = group.hidden;
    });
    for (const menu of form.querySelectorAll("details")) {
      const chosen = [...menu.querySelectorAll(":checked")].map((box) => box.parentNode.textContent);
      menu.querySelector("b").textContent = chosen.join(form.dataset.comma) || form.dataset.any;
    }
    const shown = rows.filter(({ element }) => !element.hidden).length;
    count.textContent = count.dataset.text.replace("#", shown);
    none.hidden = shown > 0;
    offer(found.size ? [] : nearest(rows, field.value));
    form.querySelector("[type=reset]").hidden = !chosen().length;
    // Instant navigation makes links absolute, and they would lead back to an earlier address.
    for (const link of table.querySelectorAll("th > a, .asrun-groups a")) link.setAttribute("href", link.hash);
  }

  const chosen = () => controls.filter((control) => (control.type === "checkbox" ? control.checked : control.value));
  let typing = false; // a word is one step back, and not each of its letters

  function set(query) {
    for (const control of controls) {
      const values = query.getAll(key(control));
      if (control.type === "checkbox") control.checked = values.includes(control.value);
      else control.value = values[0] ?? "";
      if (control.selectedIndex < 0) control.value = "";
    }
    typing = false;
    draw();
  }

  function remember(how) {
    const url = new URL(location);
    for (const control of controls) url.searchParams.delete(key(control));
    for (const control of chosen()) url.searchParams.append(key(control), control.value);
    // A link should open at the table, and not at a row that the filter hides.
    const target = [...table.querySelectorAll("tr[id]")].find(({ id }) => `#${encodeURIComponent(id)}` === url.hash);
    if (!target || target.closest("[hidden]")) url.hash = table.id;
    history[how](null, "", url);
  }

  function change({ target }) {
    draw();
    remember(typing && target === field ? "replaceState" : "pushState");
    typing = target === field;
  }

  function clear(how) {
    set(new URLSearchParams());
    remember(how);
  }

  form.oninput = change;
  form.onsubmit = (event) => event.preventDefault();
  form.onreset = (event) => {
    event.preventDefault();
    clear("pushState");
    form.querySelector("select").focus(); // the button is gone
  };
  none.onclick = ({ target }) => {
    if (!target.matches("button")) return;
    field.value = target.value;
    change({ target });
    field.focus();
  };
  form.hidden = false;
  return { draw, clear, recall: () => set(new URLSearchParams(location.search)) };
};
