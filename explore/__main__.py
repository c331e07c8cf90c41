"""The command behind `make explore`."""

import contextlib
import sys

import click
import torch

from asrun.api import unknown
from explore.libraries import CRATES, Library, build
from explore.search import COUNT, Search, same_rows, verdicts
from ops.inputs import inputs_of
from ops.row import GROUPS, rows


@click.command()
@click.argument("names", nargs=-1)
@click.option("--count", type=click.IntRange(1), default=COUNT, help="Inputs for each search.")
@click.option("--seed", default=0, help="Another seed gives other inputs.")
@click.option("--library", "only", type=click.Choice(list(CRATES)), help="Only this one.")
@click.option("--afresh", is_flag=True, help="Forget the inputs of single rows.")
def main(names: tuple[str, ...], count: int, seed: int, only: str | None, afresh: bool) -> None:
    """Search the rows NAMES for new verdicts. With no name, search each row that says "same"."""
    torch.set_num_threads(1)
    table = {row.name: row for row in rows(*GROUPS)}
    for name in names:
        if name not in table:
            raise click.UsageError(unknown("row", name, table))
    searches = findings = 0
    for name in [only] if only else CRATES:
        with contextlib.closing(Library(name, build(name))) as library:
            for row in [table[name] for name in names] or same_rows(library):
                known = verdicts(row, library, inputs_of(row.set) if afresh else row.inputs)
                if row.parameters == ("_",) or "absent" in known:
                    continue
                searches += 1
                for finding in Search(row, library, count, seed).findings(known):
                    findings += 1
                    print(finding, flush=True)
    print(f"# Searches: {searches}, each with {count} inputs. Findings: {findings}.")
    sys.exit(1 if findings else 0)


if __name__ == "__main__":
    main()
