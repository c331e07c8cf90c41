from pathlib import Path

import click

from asrun.base.errors import AsrunError, require_known
from asrun.cli.pages import with_needs
from asrun.cli.running import force_option
from asrun.mkdocs.config_file import find_config, open_site
from asrun.records import accepting, exit_code
from asrun.records.handover import Handovers
from asrun.records.policy import finding_of
from asrun.records.volatile import require_named
from asrun.report.log import verbatim
from asrun.report.notices import FORCED, RECORDED, Notice, recorded, tally, word
from asrun.report.terminal import say
from asrun.run.pack.unpacking import Results


@click.command()
@click.argument("results", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--require", multiple=True, metavar="NAME", help="Require this device, like cpu.")
@force_option
def unpack(results: Path, require: tuple[str, ...], force: bool) -> int:
    """Judge and record the results of a pack."""
    site = open_site(find_config(Path.cwd()))
    require = tuple(name.strip() for text in require for name in text.split(","))
    require_known("device", require, site.devices)
    words, found, code, handovers = [], [], 0, Handovers(site)
    with verbatim(), accepting(site, force=force) as accept:
        for result in Results(site, results):
            if isinstance(result, AsrunError):
                say(Notice("refused", str(result)))
                words.append("refused")
                code = max(code, 1)
                continue
            finding = accept(with_needs(site, finding_of(site, result, handovers)))
            found.append(finding)
            say(recorded(finding, force))
            words.append(word(finding, FORCED if force else RECORDED))
            # A cell was packed in order to be recorded, so one that is skipped is a failure.
            code = max(code, exit_code(finding, require, written=True), int(not result.record))
        say(tally(words))
    require_named(site, found)
    return code
