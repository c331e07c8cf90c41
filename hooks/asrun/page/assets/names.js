// Finds a parity table's rows by a name, however code spells it. A row is { name, aliases }.
// It uses no document, so that a site's search worker can import it too.
self.asrunNames = (() => {
  const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("_", "");

  // `y = nn.LayerNorm(4)` gives ["nn", "layernorm"]. Anything but one name or call gives [].
  function path(query) {
    const code = fold(query).replaceAll("。", ".").replaceAll("`", "").trim();
    const [, name] = code.match(/^(?:[\w.]+ *= *)?\.?(\w+(?:(?:\.|::)\w+)*) *(?:\(.*)?$/s) ?? [];
    const parts = name?.split(/\.|::/) ?? [];
    // In `aten::add.Tensor`, the overload follows the name.
    return parts.includes("aten") ? parts.slice(0, parts.indexOf("aten") + 2) : parts;
  }

  // `sum.dim` is a form of `sum`.
  const keys = ({ name, aliases }) => [name, name.split(".")[0], ...aliases].map(fold);

  // By the longest end of the path that names any. A row of that very name comes first.
  function named(rows, query) {
    for (const parts = path(query); parts.length; parts.shift()) {
      const key = parts.join(".");
      const found = rows.filter((row) => keys(row).includes(key));
      if (found.length) return found.sort((a, b) => (fold(b.name) === key) - (fold(a.name) === key));
    }
    return [];
  }

  // Dice's coefficient over letters and their pairs: it forgives a slip, a swap and a missing word.
  function likeness(one, other) {
    const pieces = (text) => new Set([...text, ...[...` ${text}`].map((char, at) => char + (text[at] ?? " "))]);
    const [ours, theirs] = [pieces(one), pieces(other)];
    return (2 * [...ours].filter((piece) => theirs.has(piece)).length) / (ours.size + theirs.size);
  }

  // At most three rows, and one form of each.
  function nearest(rows, query) {
    const word = path(query).at(-1) ?? fold(query);
    const scored = rows.map((row) => [Math.max(...keys(row).map((key) => likeness(word, key))), row]);
    const best = new Map();
    for (const [score, row] of scored.sort(([a], [b]) => b - a)) {
      const [family] = row.name.split(".");
      if (score && !best.has(family)) best.set(family, row);
    }
    return [...best.values()].slice(0, 3);
  }

  return { fold, path, named, nearest };
})();
