// Keeps the open page up to date. server.py wraps it in a function, and gives it `state`.
//
// Themes rework a page's elements, but leave comments alone. So a comment goes before each block
// of the content, and only what lies between the comments of changed blocks is replaced.
const DRESSED = "pre, table, form, .tabbed-set, .annotate"; // what a theme's script works on
const IN_MATERIAL = `${DRESSED}, ol`; // a list may hold the annotations of the block before it
const DRAWN = "script, .arithmatex, iframe"; // what only loading the page sets going
const SIDES = ".md-sidebar__inner, .md-footer__inner, #toc-collapse"; // navigation and contents
const FOLDS = "details, .tabbed-set > input";

const script = document.currentScript;
const siblings = [...script.parentNode.childNodes];
const end = script.previousSibling;
const first = siblings.findIndex((node) => node.nodeType === Node.COMMENT_NODE && node.data === "asrun-content");
script.remove();

const holds = (nodes, selector) => nodes.some((node) => node.matches?.(selector) || node.querySelector?.(selector));
const isBlank = (node) => node.nodeType === Node.TEXT_NODE && !node.data.trim();

function adopt(node) {
  const block = { mark: new Comment(), source: node.cloneNode(true) };
  node.before(block.mark);
  return block;
}

let blocks = first < 0 ? null : siblings.slice(first + 1, siblings.indexOf(end)).filter((node) => !isBlank(node)).map(adopt);

// Folds and tabs are known by their label and by the id above them.
function* folds() {
  const counts = new Map();
  for (const fold of end.parentNode.querySelectorAll(FOLDS)) {
    const label = `${fold.closest("[id]")?.id} ${fold.querySelector("summary")?.textContent}`;
    counts.set(label, (counts.get(label) ?? 0) + 1);
    yield [`${label} ${counts.get(label)}`, fold, fold.matches("details") ? "open" : "checked"];
  }
}

// Only what the reader has changed is kept, so that an author's new default shows.
const defaults = new WeakMap();

function chosen() {
  const changed = [...folds()].filter(([, fold, key]) => defaults.has(fold) && fold[key] !== defaults.get(fold));
  return Object.fromEntries(changed.map(([label, fold, key]) => [label, fold[key]]));
}

function choose(choices) {
  const fresh = [...folds()].filter(([, fold]) => !defaults.has(fold));
  for (const [, fold, key] of fresh) defaults.set(fold, fold[key]);
  for (const [label, fold, key] of fresh) if (label in choices) fold[key] = choices[label];
}

function reload() {
  sessionStorage.asrunPlace = JSON.stringify({ page: state.page, top: scrollY, choices: blocks ? chosen() : {} });
  location.reload();
  return new Promise(() => {});
}

const place = JSON.parse(sessionStorage.asrunPlace ?? "{}");
delete sessionStorage.asrunPlace;
if (blocks) choose(place.page === state.page ? place.choices : {});
if (place.page === state.page) addEventListener("load", () => scrollTo({ top: place.top, behavior: "instant" }));

function nodesOf({ mark }, stops) {
  const nodes = [];
  for (let node = mark.nextSibling; node && !stops.has(node); node = node.nextSibling) nodes.push(node);
  return nodes;
}

// Returns false if it takes a reload.
function swap(html, sides) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const wanted = [...template.content.childNodes].filter((node) => !isBlank(node));
  const stops = new Set([end, ...blocks.map(({ mark }) => mark)]);
  const shown = new Map(blocks.map((block) => [block, nodesOf(block, stops)]));
  const unused = [...blocks];
  let kept = wanted.map((node) => {
    const at = unused.findIndex(({ source }) => source.isEqualNode(node));
    return at < 0 ? null : unused.splice(at, 1)[0];
  });
  const fresh = () => wanted.filter((_, at) => !kept[at]);
  if (!unused.length && !sides.length && kept.every((block, at) => block === blocks[at])) return true;

  // Material dresses all of the content or none, and would dress a kept block twice.
  const redress = window.document$ && (sides.length || holds(fresh(), IN_MATERIAL));
  if (redress) kept = kept.map((block) => (block && holds(shown.get(block), IN_MATERIAL) ? null : block));
  const foreign = fresh().filter((node) => !holds([node], "[class*=asrun]") || holds([node], ".mermaid"));
  if (holds(fresh(), DRAWN) || (!redress && holds(foreign, `${DRESSED}, .mermaid`))) return false;

  const [choices, staying] = [chosen(), new Set(kept)];
  const anchor = blocks.filter((block) => staying.has(block)).flatMap((block) => shown.get(block))
    .find((node) => node.getBoundingClientRect?.().top >= 0);
  const [top, offset] = [scrollY, anchor?.getBoundingClientRect().top];
  for (const [old, side] of sides) old.replaceWith(side);
  for (const [block, nodes] of shown) if (!staying.has(block)) for (const node of [block.mark, ...nodes]) node.remove();
  let next = end;
  for (let at = wanted.length - 1; at >= 0; at--) {
    if (!kept[at]) {
      next.before(wanted[at]);
      kept[at] = adopt(wanted[at]);
    } else if (shown.get(kept[at]).at(-1)?.nextSibling !== next) next.before(kept[at].mark, ...shown.get(kept[at]));
    next = kept[at].mark;
  }
  blocks = kept;
  choose(choices);
  if (redress) document$.next(document);
  else dispatchEvent(new Event("asrun-swap"));
  const inView = top > 0 && offset < innerHeight;
  scrollTo({ top: inView ? scrollY + anchor.getBoundingClientRect().top - offset : top, behavior: "instant" });
  return true;
}

// The frame as the server sent it, to tell what has changed in it.
let around = null;

// Each part of the navigation that has changed, beside its new form. Null if more has changed.
function changedSides(html) {
  const frames = [around, html].map((text) => new DOMParser().parseFromString(text, "text/html"));
  const [old, sides] = frames.map((frame) => [...frame.querySelectorAll(SIDES)]);
  const shown = document.querySelectorAll(SIDES);
  for (const side of [...old, ...sides]) side.replaceWith("");
  if (!frames[0].documentElement.isEqualNode(frames[1].documentElement) || shown.length !== sides.length) return null;
  return sides.map((side, at) => [shown[at], side]).filter(([, side], at) => !side.isEqualNode(old[at]));
}

function take(news) {
  if (news.found !== state.found || news.assets !== state.assets) return false;
  if (!blocks || news.content === undefined) return news.frame === state.frame && news.content === undefined;
  const sides = news.frame === state.frame ? [] : around && changedSides(news.around);
  around = news.around ?? around;
  try {
    return end.isConnected && sides && swap(news.content, sides);
  } catch (error) {
    reportError(error); // a theme's script has moved something
    return false;
  }
}

// A hidden tab asks for nothing: a browser has only six connections to a server.
async function follow(signal) {
  const ask = (query) => fetch(`${state.news}?${new URLSearchParams(query)}`, { signal }).then((answer) => answer.json());
  for (let [changed, step] = [true, ""]; !signal.aborted; ) {
    try {
      if (changed) {
        const news = await ask({ page: state.page, frame: around ? state.frame : "" });
        if (!take(news)) await reload();
        Object.assign(state, news);
      }
      for (const note of document.querySelectorAll(".asrun-running")) {
        note.dataset.text ??= note.textContent;
        note.textContent = `${note.dataset.text} ${step}`;
      }
      ({ changed, step } = await ask({ version: state.version, step }));
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 1000)); // the server may come back
    }
  }
}

// With instant navigation this script runs again for each page, in the same window.
window.asrunLive?.abort();
const life = (window.asrunLive = new AbortController());
let visit;

function listen() {
  visit?.abort();
  visit = new AbortController();
  if (!document.hidden) follow(AbortSignal.any([life.signal, visit.signal]));
}

addEventListener("visibilitychange", listen, { signal: life.signal });
document.readyState === "loading" ? addEventListener("DOMContentLoaded", listen) : listen();
