// Recognises recorded errors in a query. The worker in search.js imports it, and lends it `words`
// and `pairsOf`. An error is { message, report, location, boost }, from hooks/series/search.py.
function recogniser(errors) {
  // The share of a message that a query must have. A row answers only for its own operation.
  const enough = ({ location }) => (location.includes("#row-") ? 0.75 : 0.6);

  // A reader has other sizes, element types, tensor names and files, so each kind becomes one word.
  // Any error may come through `unwrap`, which says nothing of it.
  const wording = (text) => words(text
    .replaceAll("called `Result::unwrap()` on an `Err` value", "")
    .replace(/(?<![\w/-])[a-z/][\w/-]*(?:\.[\w/-]+)+/gi, " _name ")
    .replace(/\b(?:b?f|[iu])(?:8|16|32|64)\b/gi, " _type ")
    .replace(/\b\d+(?:(?:x|\W)+\d+)*\b/g, " 0 "));
  // Those names, and the compiler's notes, tell apart errors that have the same wording.
  const details = (text) => {
    const list = words(text).filter((word) => isNaN(word));
    return [...list, ...pairsOf(list)];
  };
  const phrase = (text) => ` ${words(text).join(" ")} `;

  // What few errors have weighs most: the name in "no method named `median`", and not the rest.
  function weighed(lists) {
    const sets = lists.map((list) => [...new Set(list)]);
    const counts = new Map();
    for (const piece of sets.flat()) counts.set(piece, (counts.get(piece) ?? 0) + 1);
    return sets.map((pieces) => pieces.map((piece) => [piece, Math.log(1 + sets.length / counts.get(piece))]));
  }
  const weight = (pieces, held) => pieces.reduce((sum, [piece, own]) => sum + (!held || held.has(piece) ? own : 0), 0);

  const messages = weighed(errors.map(({ message }) => pairsOf(wording(message))));
  const reports = weighed(errors.map(({ message, report }) => details(report || message)));
  const phrases = errors.map(({ message }) => phrase(message));

  // `whole`: the query has the message, or enough of it. Otherwise the message has the query.
  // `fit` is at most 1, and the wording counts twice as much as the details.
  return (text) => {
    const said = wording(text);
    const [pairs, around, part] = [new Set([...said, ...pairsOf(said)]), new Set(details(text)), phrase(text)];
    const found = errors.flatMap((error, at) => {
      const share = weight(messages[at], pairs) / weight(messages[at]) || 0;
      const whole = share >= enough(error);
      return whole || phrases[at].includes(part) ? { error, whole, share, shared: weight(reports[at], around) } : [];
    });
    const most = Math.max(1, ...found.map(({ shared }) => shared));
    return found.map(({ error, whole, share, shared }) => ({
      error,
      whole,
      fit: ((2 * share + shared / most) / 3) * error.boost,
    }));
  };
}
