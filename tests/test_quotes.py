import pytest

PANICS = "fn main() { smallvec::SmallVec::<[u8; 1]>::new().remove(5); }"
FILE = 'file = "smallvec/src/lib.rs"'
REMOVE = FILE + ', start = "pub fn remove(&mut self", end = "assert!(index < len)"'


def quoting(project, quote):
    settings = f'expect = "panic"\nquotes.remove = {{ {quote} }}'
    project.crate(PANICS, settings, '[dependencies]\nsmallvec = "=1.13.2"')
    return project.write({"docs/index.md": '{{ output("e/rs") }}\n\n{{ quote("e/rs", "remove") }}'})


def test_a_quote_and_a_panic_lead_to_the_same_source(project):
    quoting(project, REMOVE).build().expect(0)
    page = project.page()
    quote = page.select_one(".asrun-quote")
    lines = quote.select_one("pre").text.splitlines()
    assert lines[0].startswith("pub fn remove") and "assert!(index < len)" in lines[-1]
    assert all(
        text in quote.text for text in ("smallvec 1.13.2", "src/lib.rs", "MIT OR Apache-2.0")
    )
    panic, quoted = (link["href"] for link in page.select("a[href*='docs.rs']"))
    address, _, last = panic.partition("#")
    assert address == "https://docs.rs/crate/smallvec/1.13.2/source/src/lib.rs"
    assert quoted == f"{address}#{int(last) - len(lines) + 1}-{last}"
    project.build(PATH="").expect(0)
    assert project.page() == page


def test_a_quote_is_checked_and_goes_stale_like_a_cell(project):
    quoting(project, REMOVE).asrun("record").expect(0)
    project.edit("experiments/records/e/rs/quotes/remove.txt", "index < len", "index <= len")
    project.asrun("check").expect(1, "drift     e/rs (quote remove)", "docs/index.md:3")
    project.edit("crate/Cargo.lock", "1.13.2", "1.13.1")
    project.asrun("status").expect(1, "stale        e/rs (quote remove): crate/Cargo.lock changed")


@pytest.mark.parametrize(
    ("quote", "message"),
    [
        (FILE + ', start = "pub fn "', "is on lines "),
        (FILE + ', start = "fn vanished"', "is on no line of smallvec/src/lib.rs"),
        (FILE + ', start = "pub fn remove(&mut self", end = "vanished"', "is nowhere after line"),
        ('file = "smallvec/src/lob.rs", start = "a"', "Did you mean 'src/lib.rs'?"),
        ('file = "smalvec/src/lib.rs", start = "a"', "Did you mean 'smallvec'?"),
    ],
)
def test_a_faulty_quote_names_the_manifest_and_the_page(project, quote, message):
    quoting(project, quote).build().expect(1, "experiments/e.toml:4", message, "docs/index.md:3")
    assert "e/rs/quotes/remove.txt" not in project.records()


def test_a_python_package_can_be_quoted(project):
    project.script("", 'quotes.q = { file = "click/exceptions.py", start = "class Abort(" }')
    project.build('{{ quote("e/py", "q") }}').expect(0)
    assert project.page().select_one(".asrun-quote pre").text.startswith("class Abort(")
