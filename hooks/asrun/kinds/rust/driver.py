"""The script that runs a crate's test programs in turn, as `cargo test` does.

    python driver.py PLAN PROGRAM... RUNNER...

A pack takes it along, so it keeps to the standard library of Python 3.9.
"""

import json
import signal
import subprocess
import sys

FIRST_PROGRAM = 5  # in the whole command
NOT_STARTED = "asrun cannot start a test program"


def start(python: str, script: str) -> list[str]:
    return [python, "-I", "-S", script]


def plan(steps: list[tuple[str, str]], args: list[str], last: str) -> str:
    """Each step is a program's name and cargo's option for it. `last` is printed if all pass."""
    return json.dumps([steps, args, last])


def _say(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def _cause(status: int) -> str:
    names = {-number.value: number.name for number in signal.Signals}
    how = f"signal: {-status}, {names[status]}" if status in names else f"exit status: {status}"
    return f"\nCaused by:\n  process didn't exit successfully ({how})\n"


def main(planned: str, *words: str) -> int:
    steps, args, last = json.loads(planned)
    runner = words[len(steps) :]
    for at, (name, option) in enumerate(steps):
        _say(f"     Running {name}\n")
        try:
            status = subprocess.call([*runner, words[at], *args])
        except OSError as error:
            _say(f"{NOT_STARTED}: {error.strerror}\n")
            return 126
        if status:
            _say(f"error: test failed, to rerun pass `{option}`\n")
            _say(_cause(status) if status != 101 else "")
            return status if status > 0 else 101
    _say(last)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
