// Redraws a parity table for the variants that a reader picked. It is published with the rows that
// vary (see picker.py), and loaded at the first pick.
document.currentScript.draw = function (table, form) {
  const element = (tag, className, ...content) => {
    const made = Object.assign(document.createElement(tag), className && { className });
    made.append(...content);
    return made;
  };
  const heads = [...table.querySelectorAll("thead th")].slice(1, -1);
  const sides = heads.map((head, index) => {
    const [on, from] = form.querySelectorAll(`[data-column="${index}"] select`);
    const label = head.firstChild.textContent;
    if (!on) return { label };
    const name = (id) => [...on.options].find(({ value }) => value === id).text;
    head.replaceChildren(label, element("small", "", name(on.value)));
    const usual = on.querySelector("[selected]").value;
    return { label, name, usual, on: on.value, from: from.value };
  });
  const listing = sides.some(({ from }) => from);

  // As Row.results does: equal results are listed once, and so are inputs with equal results.
  function results(programs, fed, names) {
    const [byInput, merged] = [new Map(), new Map()];
    const entry = (map, key, empty) => map.get(key) ?? map.set(key, empty).get(key);
    for (const { label, lines, differs } of programs)
      for (const [input, text] of lines)
        entry(entry(byInput, input, new Map()), JSON.stringify([text, differs.includes(input)]), []).push(label);
    for (const [input, printed] of byInput) entry(merged, JSON.stringify([fed[input] ?? [], [...printed]]), []).push(input);
    return [...merged].flatMap(([both, inputs]) => [
      element("dt", "", inputs.map((input) => names[`@${input}`] ?? input).join(", ")),
      ...JSON.parse(both)[0].map(([part, text]) => element("dd", "asrun-fed", element("b", "", part), " ", text)),
      ...JSON.parse(both)[1].map(([said, labels]) => {
        const [text, differs] = JSON.parse(said);
        const who = labels.length < programs.length ? [element("b", "", labels.join(", ")), " "] : [];
        return element("dd", differs ? "asrun-differs" : "", ...who, text);
      }),
    ]);
  }

  // Returns whether the row is among those that the reader asked to list.
  function draw(row, { forms, fed, names }) {
    const at = (index, id) => (id ? forms[index].findIndex(({ variants }) => variants.includes(id)) : 0);
    const reference = at(0, sides[0].on);
    const last = row.lastElementChild;
    const [programs, changes] = [[], []];
    let [listed, unusual, sources] = [false, false, ""];
    sides.forEach(({ label, name, usual, on, from }, index) => {
      const shown = forms[index][at(index, on)];
      const add = (label, { lines, differs }) => programs.push({ label, lines, differs: differs[reference] });
      row.cells[index + 1].innerHTML = shown.cells[reference];
      sources += shown.source;
      unusual ||= Boolean(shown.changes[at(index, usual)]);
      const other = from || usual;
      const change = shown.changes[at(index, other)];
      if (!change) return add(label, shown);
      listed ||= Boolean(from);
      const words = { program: label, one: name(on), other: name(other) };
      changes.push(element("p", "asrun-change", form.dataset.against.replace(/\[(\w+)\]/g, (_, key) => words[key])));
      changes.at(-1).insertAdjacentHTML("beforeend", ` ${change}`);
      add(`${label} (${words.one})`, shown);
      add(`${label} (${words.other})`, forms[index][at(index, other)]);
    });
    last.querySelectorAll(".asrun-change").forEach((old) => old.remove());
    // A note may explain a difference that this variant does not have.
    if (unusual && !last.firstElementChild.matches("details"))
      changes.push(element("p", "asrun-change", element("i", "", form.dataset.notes)));
    last.prepend(...changes);
    const list = last.querySelector("details > dl:not([class])");
    list.innerHTML = sources;
    list.append(...results(programs, fed, names));
    return listed;
  }

  for (const row of table.querySelectorAll("tbody tr:not(.asrun-group)")) {
    const name = row.cells[0].textContent;
    const listed = Object.hasOwn(this.rows, name) && draw(row, this.rows[name]);
    row.classList.toggle("asrun-alike", listing && !listed);
  }
};
