"""The commands that write into a site: `init`, `new` and `schema`."""

from pathlib import Path

import click

from asrun.base.errors import AsrunError
from asrun.base.files import shown
from asrun.cli.scaffold.adoption import add_schemas, list_plugin, uses_asrun
from asrun.cli.scaffold.changes import Changes
from asrun.cli.scaffold.experiment import NewExperiment
from asrun.cli.scaffold.json_schema import KINDS, json_schema
from asrun.mkdocs.config_file import find_config, open_site
from asrun.model import Site
from asrun.report.terminal import say


@click.command()
@click.option("--dir", "folder", help="The folder of manifests. [default: experiments]")
@click.option("--fences", is_flag=True, help='Run the pages\' fences that say exec="on".')
def init(folder: str | None, fences: bool) -> None:
    """Add asrun to the MkDocs site here, and point its manifests at their JSON Schema.

    Run it again at any time: it changes only what is missing or out of date.
    """
    path = find_config(Path.cwd())
    configured = open_site(path)
    site = Site(path.parent, folder) if folder else configured
    changes = Changes()
    adopted = uses_asrun(path)
    if adopted and site.dir != configured.dir:
        cause = f"asrun is set up with the folder {shown(configured.dir)}. Change 'dir' here."
        raise AsrunError(cause, shown(path))
    if adopted and fences and not configured.runs_fences:
        cause = "asrun is set up here already. Give it the option `fences: true`."
        raise AsrunError(cause, shown(path))
    if not adopted:
        _require_manifests(site)
        options = {"dir": folder and site.relative(site.dir), "fences": fences}
        list_plugin(changes, path, {key: value for key, value in options.items() if value})
    add_schemas(changes, site)
    say(*changes.write())
    if not changes.texts:
        say("asrun is set up here already.")
    elif fences:
        say('Next, add exec="on" to a fence on a page. Building the site runs it.')
    elif not site.manifests:
        say("Next, `asrun new NAME` writes a first experiment and its page.")


def _require_manifests(site: Site) -> None:
    """Many projects have a folder named experiments, with files of their own."""
    try:
        site.select([])
    except AsrunError as error:
        advice = "If this is not a manifest, give asrun a folder of its own with --dir."
        raise AsrunError(f"{error.cause}\n{advice}", error.place) from None


@click.command()
@click.argument("name")
@click.option("--rust/--no-rust", default=True, help="With a Rust program, or only a script.")
def new(name: str, rust: bool) -> None:
    """Write a manifest, a script, a binary and a page in each language. Overwrites nothing."""
    config = find_config(Path.cwd())
    if not uses_asrun(config):
        raise AsrunError("this site does not use asrun yet. Run `asrun init`.", shown(config))
    say(*NewExperiment(config, open_site(config), name, rust=rust).changes.write())
    say(f"Next, `asrun record {name}` runs the programs, and so does building the site.")


@click.command()
@click.argument("kind", type=click.Choice(list(KINDS)), default="manifest")
def schema(kind: str) -> None:
    """Print the JSON Schema of a manifest, or of asrun.toml (config)."""
    click.echo(json_schema(kind), nl=False)
