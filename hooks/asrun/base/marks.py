"""What a script writes among its output when it enters or leaves a step.

A mark goes down the same pipe as the output, so it keeps its place among what child processes
and native code print. Its sign is + on entering, - on leaving, ? for a step that is lost,
and = at the start of the script.
"""

import re

MARK = re.compile(r"\x1b_asrun([-+?=])([\w.@-]+)\x1b\\")
MOST_BYTES = 50_000_000  # of marks, which do not count as output
_RAW = re.compile(rb"\x1b_asrun[-+?=][^\x1b\s]+\x1b\\")


def unmarked(printed: bytes) -> bytes:
    return _RAW.sub(b"", printed)
