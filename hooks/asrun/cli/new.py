from pathlib import Path

import click

from asrun.config_file import find_config, open_site
from asrun.errors import AsrunError
from asrun.files import shown
from asrun.scaffold.adoption import uses_asrun
from asrun.scaffold.experiment import Experiment
from asrun.terminal import say


@click.command()
@click.argument("name")
@click.option("--rust/--no-rust", default=True, help="With a Rust program, or only a script.")
def new(name: str, rust: bool) -> None:
    """Write a manifest, a script, a binary and a page in each language. Overwrites nothing."""
    config = find_config(Path.cwd())
    if not uses_asrun(config):
        raise AsrunError("this site does not use asrun yet. Run `asrun init`.", shown(config))
    for message in Experiment(config, open_site(config), name, rust=rust).changes.write():
        say(message)
    say(f"Next, `asrun record {name}` runs the programs, and so does building the site.")
