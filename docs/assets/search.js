// Stands between the page and the theme's search worker, for three things:
// the index is built at the first query, not on every page that a phone opens;
// a pasted message is taken as words, where the theme would read `-`, `:` and `^` as operators;
// a section that holds the query word for word comes before one that only has its words.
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
    }
    sections.sort((a, b) => b.score - a.score);
  }
  data.items.sort(([a], [b]) => b.score - a.score);
  return data;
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
