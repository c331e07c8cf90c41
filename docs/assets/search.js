// Stands between the page and the theme's search worker, for four things:
// the index is built at the first query, not on every page that a phone opens;
// a pasted message is taken as words, where the theme would read `-`, `:` and `^` as operators;
// a section that holds the query word for word comes before one that only has its words;
// the name of an operation, in any spelling, leads to its row of the table.
const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3];
let setup, engine, texts;
let queue = Promise.resolve();

const TERM = /\p{sc=Han}+|(?:(?!\p{sc=Han})[\p{L}\p{N}_])+/gu;
// A Chinese character counts as a word, so that it does not matter where a phrase was cut.
const words = (text) => text.toLowerCase().replace(/\p{sc=Han}/gu, " $& ").match(TERM) ?? [];
const plain = (html) => ` ${words(html.replace(/<\/?\w+>|&\w+;/g, " ")).join(" ")} `;

function ask(message) {
  engine.postMessage(message);
  return new Promise((resolve) => (engine.onmessage = ({ data }) => resolve(data)));
}

async function start() {
  const name = new URL(location).searchParams.get("engine");
  engine = new Worker(`javascripts/workers/${encodeURIComponent(name)}`);
  importScripts("asrun/names.js");
  // Each holds the next, so a match counts most in the title and least in a listing.
  const layers = ({ title, text }) => [`${title} ${text}`, `${title} ${text.replace(/<pre>.*?<\/pre>/gs, " ")}`, title];
  texts = new Map(setup.data.docs.map((doc) => [doc.location, layers(doc).map(plain)]));
  await ask(setup);
}

// The share of the query's neighbouring pairs of words that a text has as neighbours too.
function likeness(query, text) {
  const pairs = query.length > 1 ? query.slice(1).map((word, at) => `${query[at]} ${word}`) : query;
  return pairs.filter((pair) => text.includes(` ${pair} `)).length / pairs.length;
}

const PYTORCH = /^(torch|nn|f|functional|tensor|optim|linalg|aten|self|x)$/;

// The table's result becomes the rows of that name, or the nearest. It comes first, unless the
// query may mean something else, which another page has word for word.
function withRows(items, text) {
  const { config: { table }, docs } = setup.data;
  const path = asrunNames.path(text);
  if (!table || !path.length) return items;
  const ours = path.length > 1 && PYTORCH.test(path[0]);
  const named = asrunNames.named(table.rows, text);
  const rows = named.length || (items.length && !ours) ? named : asrunNames.nearest(table.rows, text);
  if (!rows.length) return items;

  const others = items.filter(([{ location }]) => location.split("#")[0] !== table.location);
  const verbatim = others.length && likeness(words(text), texts.get(others[0][0].location)[0]) === 1;
  const second = verbatim && !(ours && named.length);
  const score = (others[0]?.[0].score ?? 1) * (second ? 0.99 : 1.01);
  const found = rows.map(({ id, name, text }, at) => ({
    location: `${table.location}#${id}`,
    title: (named.length ? "" : table.nearest) + name.replace(/[&<]/g, (char) => `&#${char.charCodeAt()};`),
    text,
    score: at < 3 ? score : score / 2, // the theme folds away all but the best
    terms: {},
  }));
  const { location, title } = docs.find((doc) => doc.location === table.location);
  return others.toSpliced(second ? 1 : 0, 0, [...found, { location, title, text: "", score: 0, terms: {} }]);
}

async function search(text) {
  const query = words(text);
  if (!query.length) return { items: [] };
  if (!engine) await start();
  const terms = text.match(TERM);
  // Every term is a prefix to the theme, and `to` or `1` begins half the index.
  const telling = terms.filter((term) => !/^([a-z]{1,2}|\d{1,2})$/i.test(term));
  const { data } = await ask({ type: QUERY, data: [...new Set(telling.length ? telling : terms)].join(" ") });
  const best = Math.max(...data.items.flat().map((item) => item.score));
  for (const sections of data.items) {
    for (const item of sections.filter(({ score }) => score)) {
      const [all, prose, title] = texts.get(item.location).map((text) => likeness(query, text));
      item.score = item.score / best + (3 * all + prose + title) * (item.boost ?? 1);
      if (all === 1) item.score += 6; // more than any partial match, whatever the page's boost
    }
    sections.sort((a, b) => b.score - a.score);
  }
  data.items.sort(([a], [b]) => b.score - a.score);
  return { ...data, items: withRows(data.items, text) };
}

let latest;
onmessage = ({ data: message }) => {
  if (message.type === SETUP) {
    setup = message;
    return postMessage({ type: READY });
  }
  latest = message;
  queue = queue.then(async () => {
    if (message === latest) postMessage({ type: RESULT, data: await search(message.data) });
  }).catch(console.error);
};
