"""Searching as readers do: a name, a code, a pasted message, a few words."""

import functools
import html
import json
import re
import signal
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from asrun.model.record import read_record
from project import REPO
from reader import LANGUAGES, NAMES, PHONE
from series.messages import gist, messages

pytestmark = pytest.mark.xdist_group("site")
both = pytest.mark.parametrize("language", LANGUAGES)

# Each with the pages that answer it.
QUERIES = {
    "en": {
        "sum_all": "p05 reductions",
        "E0277": "p07",
        "panicked at src/cpu/kernels.rs:44:13: attempt to add with overflow": "p05",
        "narrow invalid args start + len > dim_len: [1, 77], dim: 1, start: 0, len:128": "p07",
        "shape mismatch in add, lhs: [32, 768], rhs: [768]": "p01",
        "The inner dimension of matmul should be the same, but got 64 and 32.": "checks",
        "attempt to add with overflow": "p05",
        "set_seed": "p04",
        "half precision": "p06",
        "max_pool2d gradient": "p12",
        "vf.neg": "ascend",
        "no method named `cumprod` found": "ops",
        "no method named median": "reductions",
        "error[E0599]: no method named `median` found for struct `Tensor` in the current scope": "reductions",
        "dtype mismatch in matmul, lhs: BF16, rhs: F32": "p01",
        "no method named `tril` found for struct `candle_core::Tensor` in the current scope": "ops",
        "SIGSEGV": "p15",
        "Segmentation fault": "p15",
        "segfault": "p15",
    },
    "zh": {
        "sum_all": "p05 reductions",
        "error[E0277]: the trait bound `Tensor: IndexOp<(RangeFull, isize)>`": "p07",
        "cannot seed the CPU rng with set_seed": "p04",
        "掩码求和": "p05",
        "广播": "p01",
        "整数运算": "p02",
        "半精度": "p06",
        "昇腾取负": "ascend",
        "梯度是None": "p11",
        "no method named median": "reductions",
        "process didn't exit successfully: `target/debug/app` (signal: 11, SIGSEGV: invalid memory reference)": "p15",
        "zsh: segmentation fault  cargo run": "p15",
        "段错误 (核心已转储)": "p15",
    },
}

# The page's own worker and index, without the time that drawing the results takes.
ASK = """async (queries) => {
  const { base, search } = JSON.parse(document.getElementById("__config").textContent);
  const index = await (await fetch(`${base}search/search_index.json`)).json();
  const worker = new Worker(search);
  const ask = (type, data) => new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data.data);
    worker.postMessage({ type, data });
  });
  await ask(0, { ...index, options: {} });
  const first = [];
  for (const query of queries) first.push((await ask(2, query)).items[0]?.[0].location ?? "nothing");
  return first;
}"""

REGISTRY = "/home/someone/.cargo/registry/src/index.crates.io-1949cf8c6b5b557f/"
COMPILING = """someone@laptop:~/work/tagger$ cargo run
   Compiling candle-core v0.11.0
   Compiling burn v0.22.1
   Compiling tagger v0.1.0 (/home/someone/work/tagger)
"""
RUNNING = f"""{COMPILING}    Finished `dev` profile [unoptimized + debuginfo] target(s) in 41.07s
     Running `target/debug/tagger`
loaded 12 layers
"""
TRACEBACK = """Traceback (most recent call last):
  File "/home/someone/work/tagger/train.py", line 88, in <module>
    scores = tagger(batch)
RuntimeError: """
BACKTRACE = "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace"
UNWRAP = "called `Result::unwrap()` on an `Err` value: "
FAILED = 'error: could not compile `tagger` (bin "tagger") due to 1 previous error'
NUMBER = re.compile(r"(?<![\w.])\d+\b(?!\.\d)")
# A file or a tensor of the program's own, as in `conv1.bias` or "net.pth".
OWN_NAME = re.compile(r"""(?:(?<=tensor )|(?<=for )|(?<=[`"']))[a-z]\w*(?:\.\w+)+(?=[`"',]|$)""")
CALL = re.compile(r"(?m)^ *\d+ \|[ /|]*(.*?)(?: *//.*)?$")  # a line that the compiler quotes
VARIABLE = re.compile(r"(?<![\w.:])(?!let\b|use\b|mut\b)[a-z]\w*\b(?![(:!])")


def a_strangers(text):
    """The same failure in another project: other paths, lines, sizes and names."""
    text = re.sub(r"(?<=at |-> |:: )(?=[\w-]+-\d+\.\d+\.\d+/)", REGISTRY, text)
    text = re.sub(r"(?<=at |-> )[a-z][\w/-]*\.rs", "src/model/encoder.rs", text)
    if call := CALL.search(text):  # the first is in the program, the others in a library
        text = text.replace(call[0], "7 |     " + VARIABLE.sub("hidden", call[1]))
    text = re.sub(r'// ".*"', "", text).replace("moved value: `x`", "moved value: `hidden`")
    text = OWN_NAME.sub("tagger.blocks.7.proj", text)
    text = NUMBER.sub(lambda number: str(int(number[0]) * 16 + 5), text)
    return re.sub(r"(thread '.*') panicked", r"\1 (12345) panicked", text)


def in_a_terminal(message, record):
    """Each way in which a terminal may show it."""
    text = a_strangers(message.report or message.text)
    place = a_strangers("thread 'main' panicked at src/main.rs:9:5:\n")
    if record.exit < 0:
        return [f"{RUNNING}{signal.strsignal(-record.exit)} (core dumped)"]
    if message.outcome == "compile-error":
        return [f"{COMPILING}{text}\n\n{FAILED}"]
    if message.outcome == "panic":
        return [f"{RUNNING}\n{'' if message.report else place}{text}\n{BACKTRACE}"]
    if "torch" in record.versions:
        return [TRACEBACK + text]
    text = text.removeprefix("Error: ")
    return [f"{RUNNING}Error: {text}", f"{RUNNING}\n{place}{UNWRAP}{text}\n{BACKTRACE}"]


def wording(text):
    """What two printings of one error share."""
    return " ".join(re.findall(r"\b[^\W\d]\w*", OWN_NAME.sub("", gist(text))))


def page_of(location):
    return location.partition("#")[0].rstrip("/")


@functools.cache
def printed(file):
    """With the rows' details, which a long table keeps in scripts."""
    scripts = [path.read_text("utf-8") for path in file.parent.glob("details.*.js")]
    page = file.read_text("utf-8").partition('<div class="asrun-evidence')[0]  # without pop-ups
    markup = "\n".join([page, *scripts]).replace("\\n", "\n").replace('\\"', '"')
    return wording(html.unescape(re.sub(r"</?(?:span|mark|a)\b[^<>]*>", "", markup)))


def recorded_errors(site, home):
    """Each error of the index as a stranger pastes it, with the pages and rows that may answer."""
    linked = defaultdict(set)
    for item in site.html(home + "errors/").select(".series-failures li"):
        linked[gist(item.samp.text)] |= {link["href"].split("/")[1] for link in item.select("a")}
    pages = {name: printed(site.file(f"{home}{name}/")) for name in set().union(*linked.values())}
    errors, rows = {}, defaultdict(set)
    for path in sorted(REPO.glob("experiments/records/**/*.txt")):
        record = read_record(path)
        for message in messages(record.output, record.outcome):
            if gist(message.text) in linked:
                # "mismatched types" is many errors: the call tells them apart.
                calls = CALL.findall(message.report)[:1]
                parts = tuple(map(wording, [message.text, *calls]))
                errors.setdefault(parts, (message, record))
                rows[parts[0]].add("row-" + re.sub(r"\W+", "-", message.operation).strip("-"))
    assert {parts[0] for parts in errors} == set(map(wording, linked))
    for parts, (message, record) in errors.items():
        showing = {name for name, text in pages.items() if all(part in text for part in parts)}
        if not message.report and showing & linked[gist(message.text)] - {"ops"}:
            showing.discard("ops")  # it has nothing but the words, which an article explains
        elif message.operation and "ops" in linked[gist(message.text)]:
            showing.add("ops")  # it may print the error only once a reader picks a device or build
        yield in_a_terminal(message, record), showing or linked[gist(message.text)], rows[parts[0]]


def first_results(read, language, queries):
    reader = read(LANGUAGES[language] + "tags/")
    # A browser pastes a line's end as a space.
    first = reader.page.evaluate(ASK, [query.replace("\n", " ") for query in queries])
    assert reader.faults == []
    return dict(zip(queries, first, strict=True))


@both
def test_a_few_words_or_a_name_in_the_menu_find_their_page_first(read, site, language):
    wanted = defaultdict(set, {q: set(pages.split()) for q, pages in QUERIES[language].items()})
    links = site.html(LANGUAGES[language]).select(
        ".md-nav--primary a.md-nav__link:not([href^='#'])"
    )
    assert len(links) == len(NAMES)
    for link in links:
        wanted[link.text.strip()].add(link["href"].strip("./"))
    first = first_results(read, language, list(wanted))
    assert {query: at for query, at in first.items() if page_of(at) not in wanted[query]} == {}


@both
def test_each_recorded_error_pasted_whole_finds_a_page_that_shows_it(read, site, language):
    errors = list(recorded_errors(site, LANGUAGES[language]))
    cases = [(paste, pages, rows) for pastes, pages, rows in errors for paste in pastes]
    first, astray = first_results(read, language, [paste for paste, _, _ in cases]), {}
    for paste, pages, rows in cases:
        page, anchor = page_of(first[paste]), first[paste].partition("#")[2]
        # The table is long, so only the error's own row will do.
        if page not in pages or (pages == {"ops"} and anchor not in rows):
            astray[paste] = (first[paste], pages)
    in_table = sum(pages == {"ops"} for _, pages, _ in errors)
    print(
        f"{len(errors)} errors, {in_table} only in the table; {len(astray)} of {len(cases)} astray"
    )
    assert astray == {}


def test_a_method_that_no_row_has_does_not_lead_to_anothers_row(read):
    error = "error[E0599]: no method named `frobnicate` found for reference `&candle_core::Tensor` in the current scope"
    [first] = first_results(read, "en", [COMPILING + error]).values()
    assert "#row-" not in first


@both
def test_search_has_nothing_of_the_error_indexs_folds(site, language):
    home = LANGUAGES[language]
    index = json.loads(site.file(home + "search/search_index.json").read_text("utf-8"))
    text = " ".join(doc["text"] for doc in index["docs"] if page_of(doc["location"]) == "errors")
    folded = site.html(home + "errors/").select("details samp")
    assert folded and not any(html.escape(samp.text, quote=False) in text for samp in folded)


def test_a_paste_with_no_key_searches_and_enter_opens_the_row_at_the_error(read, site):
    error = "no method named `cumprod` found for reference `&candle_core::Tensor`"
    reader = read("tags/", viewport=PHONE, permissions=["clipboard-read", "clipboard-write"])
    page = reader.page
    page.click(".md-header [for=__search]")
    paste = f"{COMPILING}error[E0599]: {error} in the current scope\n{FAILED}"
    page.evaluate("(text) => navigator.clipboard.writeText(text)", paste)
    # The command that the browser's menu gives. No key comes up after it.
    command = {"type": "rawKeyDown", "commands": ["paste"]}
    page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", command)
    links = page.locator(".md-search-result__link")
    expect(links.nth(1)).to_contain_text(error, timeout=60_000)
    assert reader.barriers() == [] and reader.faults == []
    page.press(".md-search__input", "Enter")
    page.wait_for_url(f"{site.url}ops/#row-cumprod")
    expect(page.locator("#row-cumprod pre", has_text=error)).to_be_visible()


def test_typing_finds_pages_of_the_readers_language(read, site):
    reader = read("zh/tags/")
    reader.page.locator(".md-search__input").press_sequentially("mask")
    links = reader.page.locator(".md-search-result__link")
    links.first.wait_for()
    urls = links.evaluate_all("links => links.map((link) => link.href)")
    assert all(url.startswith(site.url + "zh/") for url in urls)
    assert reader.barriers() == [] and reader.faults == []
