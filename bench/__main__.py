"""asrun beside its peers, in one run: python -m bench [build] [fences] [serve] [check] [status]"""

import os
import platform
import sys
import tempfile
from pathlib import Path

from bench import build, check, fences, serve, status

PARTS = {"build": build, "fences": fences, "serve": serve, "check": check, "status": status}

os.environ.pop("CI", None)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
os.environ["NO_MKDOCS_2_WARNING"] = "1"
os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores")
print("\n| Work | asrun | Against | Ratio | Target | |\n|---|--:|--:|--:|--:|---|", flush=True)
rows = []
for name in sys.argv[1:] or PARTS:
    with tempfile.TemporaryDirectory(prefix="asrun-bench-") as folder:
        rows += (measured := PARTS[name].measure(Path(folder)))
    print(*measured, sep="\n", flush=True)
sys.exit(not all(row.met for row in rows))
