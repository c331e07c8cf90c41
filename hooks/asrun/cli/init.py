from pathlib import Path

import click

from asrun.config_file import find_config, open_site
from asrun.errors import AsrunError
from asrun.files import shown
from asrun.scaffold.adoption import add_schemas, list_plugin, uses_asrun
from asrun.scaffold.changes import Changes
from asrun.site import Site
from asrun.terminal import say


@click.command()
@click.option("--dir", "folder", help="The folder of manifests. [default: experiments]")
def init(folder: str | None) -> None:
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
    if not adopted:
        _require_manifests(site)
        list_plugin(changes, path, folder and site.relative(site.dir))
    add_schemas(changes, site)
    for message in changes.write():
        say(message)
    if not changes.texts:
        say("asrun is set up here already.")
    elif not site.manifests:
        say("Next, `asrun new NAME` writes a first experiment and its page.")


def _require_manifests(site: Site) -> None:
    """Many projects have a folder named experiments, with files of their own."""
    try:
        site.select([])
    except AsrunError as error:
        advice = "If this is no manifest, give asrun a folder of its own with --dir."
        raise AsrunError(f"{error.cause}\n{advice}", error.place) from None
