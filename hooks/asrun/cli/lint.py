from pathlib import Path

import click

from asrun.base.errors import AsrunError
from asrun.base.files import shown
from asrun.mkdocs.config_file import find_config, open_site
from asrun.page.lint import complaints, files_of, recorded_errors
from asrun.report.terminal import say

_ADVICE = """\
Inject each with value(...) or version(...), or put it into a claim in the same sentence.
If no run could change it, write <!-- meant: 256 --> in its paragraph. In front matter and in
a table's causes, the key is `meant`."""


@click.command()
@click.argument(
    "paths", nargs=-1, metavar="[PATH]...", type=click.Path(exists=True, path_type=Path)
)
def lint(paths: tuple[Path, ...]) -> int:
    """List the typed numbers, versions and error texts that nothing checks.

    Reads the pages and the causes of parity tables, or those under the paths. Exits with 1 if
    it lists any.
    """
    site = open_site(find_config(Path.cwd()))
    files = files_of(site)
    if paths:
        files = list(dict.fromkeys(file for path in paths for file in _under(path, files)))
    errors = recorded_errors(site)
    found, faults = [], []
    for file in files:
        try:
            found += complaints(file, errors)
        except AsrunError as error:
            faults.append(str(error))
    say(*(f"{place}: {message}" for place, message in found))
    say(
        f"Files read: {len(files) - len(faults)}. Findings: {len(found)}.", *[_ADVICE] * bool(found)
    )
    if faults:
        raise AsrunError("\n".join(faults))
    return int(bool(found))


def _under(path: Path, files: list[Path]) -> list[Path]:
    if not (chosen := [file for file in files if file.resolve().is_relative_to(path.resolve())]):
        raise AsrunError("this is not a page or a file of causes, and holds none.", shown(path))
    return chosen
