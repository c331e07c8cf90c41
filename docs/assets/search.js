// Stands between the page and the theme's search worker:
// the index is built at the first query, not on every page that a phone opens;
// a pasted message is taken as words, where the theme would read `-`, `:` and `^` as operators;
// a section that holds the query word for word comes before one that only has its words;
// a recorded error leads to its block or row, an operation to its row, a menu name to its page.
const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3];
// Scores. Text that has the query word for word gets 9 to 12, or less on a page with a low boost.
const [PART_OF_ERROR, ERROR, MENU] = [8, 13, 100];
const [TOPIC, TYPED] = [4, 20]; // the most words that name a topic, and that anyone types
let setup, engine, texts, recognise;
let queue = Promise.resolve();

const TERM = /\p{sc=Han}+|(?:(?!\p{sc=Han})[\p{L}\p{N}_])+/gu;
// A Chinese character counts as a word, so that it does not matter where a phrase was cut.
const words = (text) => text.toLowerCase().replace(/\p{sc=Han}/gu, " $& ").match(TERM) ?? [];
const plain = (html) => ` ${words(html.replace(/<\/?\w+>|&\w+;/g, " ")).join(" ")} `;
const pairsOf = (list) => (list.length > 1 ? list.slice(1).map((word, at) => `${list[at]} ${word}`) : list);
const escaped = (text) => text.replace(/[&<]/g, (char) => `&#${char.charCodeAt()};`);
// The theme's small print is too faint in a result.
const verdicts = (row) => row?.text.replace(/<small.*?>(.*?)<\/small>/g, "($1)") ?? "";
const pageOf = ({ location }) => location.split("#")[0];
const byScore = (a, b) => b.score - a.score;

function ask(message) {
  engine.postMessage(message);
  return new Promise((resolve) => (engine.onmessage = ({ data }) => resolve(data)));
}

async function start() {
  const name = new URL(location).searchParams.get("engine");
  engine = new Worker(`javascripts/workers/${encodeURIComponent(name)}`);
  // Each holds the next, so a match counts most in the title and least in a listing.
  const layers = ({ title, text }) => [`${title} ${text}`, `${title} ${text.replace(/<pre>.*?<\/pre>/gs, " ")}`, title];
  texts = new Map(setup.data.docs.map((doc) => [doc.location, layers(doc).map(plain)]));
  await ask(setup);
}

// The share of the query's neighbouring pairs of words that a text has as neighbours too.
function likeness(pairs, text) {
  return pairs.filter((pair) => text.includes(` ${pair} `)).length / pairs.length;
}

async function sections(text) {
  if (!engine) await start();
  const [pairs, terms] = [[...new Set(pairsOf(words(text)))], text.match(TERM)];
  // Every term is a prefix to the theme, and `to` or `1` begins half the index.
  const telling = terms.filter((term) => !/^([a-z]{1,2}|\d{1,2})$/i.test(term));
  const { data } = await ask({ type: QUERY, data: [...new Set(telling.length ? telling : terms)].join(" ") });
  const found = data.items.flat().filter(({ score }) => score);
  const best = Math.max(...found.map(({ score }) => score));
  return found.map((item) => {
    const [all, prose, title] = texts.get(item.location).map((text) => likeness(pairs, text));
    const verbatim = all === 1; // it counts for more than any partial match, whatever the page's boost
    const score = item.score / best + (3 * all + prose + title) * (item.boost ?? 1) + 6 * verbatim;
    return { ...item, score, verbatim };
  });
}

// The best few on each page. A few typed words may be a topic as well as an error, so a page that
// has them comes before the table, and before an error that they are only a part of.
function errors(text) {
  const { table } = setup.data.config;
  const topic = words(text).length <= TOPIC;
  const found = recognise(text).map(({ error: { location, message }, whole, fit }) => ({
    location,
    title: escaped(message.replace(/(?<=^.{160}).+/s, "…")),
    text: verdicts(table.rows.find(({ id }) => location === `${table.location}#${id}`)),
    score: fit + (whole && !(topic && pageOf({ location }) === table.location) ? ERROR : PART_OF_ERROR),
    verbatim: true,
  }));
  return ranked(found).flatMap((onPage) => onPage.slice(0, 3));
}

const PYTORCH = /^(torch|nn|f|functional|tensor|optim|linalg|aten|self|x)$/;

// The table's result becomes the rows of that name, or the nearest. It comes first, unless the
// query may mean something else, which another page has word for word.
function withRows(items, text) {
  const { table } = setup.data.config;
  const path = asrunNames.path(text);
  if (!path.length) return items;
  const ours = path.length > 1 && PYTORCH.test(path[0]);
  const named = asrunNames.named(table.rows, text);
  const rows = named.length || (items.length && !ours) ? named : asrunNames.nearest(table.rows, text);
  if (!rows.length) return items;

  const others = items.filter((item) => pageOf(item) !== table.location).sort(byScore);
  const [best] = others;
  const next = others.find((item) => pageOf(item) !== pageOf(best))?.score ?? 0;
  const second = best?.verbatim && !(ours && named.length);
  const score = second ? (best.score + next) / 2 : (best?.score ?? 0) + 1;
  const found = rows.map((row, at) => ({
    location: `${table.location}#${row.id}`,
    title: (named.length ? "" : table.nearest) + escaped(row.name),
    text: verdicts(row),
    score: at < 3 ? score : score / 2, // the theme folds away all but the best
  }));
  return [...others, ...found];
}

function grouped(items, key) {
  const groups = new Map();
  for (const item of items) groups.set(key(item), [...(groups.get(key(item)) ?? []), item]);
  return [...groups.values()];
}

// A list for each page, with each place once and the best first.
function ranked(items) {
  const distinct = grouped(items.sort(byScore), ({ location }) => location).map(([best]) => best);
  return grouped(distinct, pageOf);
}

// The theme wants the page itself in each list.
function byPage(items) {
  const { docs, config: { menu } } = setup.data;
  return ranked(items).map((found) => {
    const page = [...docs, ...menu].find(({ location }) => location === pageOf(found[0]));
    const missing = found.every(({ location }) => location !== page.location);
    return [...found, ...(missing ? [{ ...page, score: 0 }] : [])].map((item) => ({ terms: {}, ...item }));
  });
}

async function search(text) {
  const { errors: known, menu } = setup.data.config;
  const query = words(text);
  if (!query.length) return [];
  if (!recognise) {
    importScripts("asrun/names.js", "search-errors.js");
    recognise = recogniser(known);
  }
  const recognised = errors(text);
  // The rest of a terminal's text has words in common with every page.
  const pasted = query.length > TYPED && recognised.length;
  const found = pasted ? recognised : withRows([...recognised, ...(await sections(text))], text);
  const named = menu.filter(({ name }) => words(name).join("") === query.join(""));
  return byPage([...named.map((page) => ({ ...page, score: MENU })), ...found]);
}

let latest;
onmessage = ({ data: message }) => {
  if (message.type === SETUP) {
    setup = message;
    return postMessage({ type: READY });
  }
  latest = message;
  queue = queue.then(async () => {
    if (message === latest) postMessage({ type: RESULT, data: { items: await search(message.data) } });
  }).catch(console.error);
};
