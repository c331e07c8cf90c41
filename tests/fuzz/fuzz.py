"""Fuzzing with atheris: python tests/fuzz/fuzz.py TARGET -max_total_time=60

The targets are record, directive, expression and page. Other arguments go to libFuzzer.
Add what it finds to tests/test_properties.py.
"""

import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[2] / "hooks"))
with atheris.instrument_imports(include=["asrun", "jinja2.parser"]):
    import targets

WORDS = "{{ }} claim( value( output( ** // | round sort sum max int float [ ] , : nan inf none true"

if __name__ == "__main__":
    name, *options = sys.argv[1:]
    target = getattr(targets, name)
    with tempfile.TemporaryDirectory() as folder:
        corpus, words = Path(folder, "corpus"), Path(folder, "words")
        corpus.mkdir()
        for number, seed in enumerate(targets.SEEDS[name]):
            (corpus / str(number)).write_text(seed, "utf-8")
        words.write_text("".join(f'"{word}"\n' for word in WORDS.split()))
        arguments = [sys.argv[0], str(corpus), f"-dict={words}", "-timeout=20", *options]
        atheris.Setup(arguments, lambda data: target(data.decode(errors="replace")))
        atheris.Fuzz()
