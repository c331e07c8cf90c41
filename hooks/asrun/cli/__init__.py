"""The `asrun` command. A subcommand's module is loaded only when it is called."""

import atexit
import gc
import sys
from importlib import import_module
from typing import Any

import click

from asrun.base.errors import AsrunError
from asrun.base.signals import interruptible
from asrun.report.log import inert

COMMANDS = (
    "init",
    "new",
    "status",
    "record",
    "check",
    "review",
    "lint",
    "pack",
    "unpack",
    "upgrade",
    "lock",
    "cargo",
    "schema",
)


class _Asrun(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = "scaffold" if cmd_name in ("init", "new", "schema") else cmd_name
        command: click.Command = getattr(import_module(f"asrun.cli.{module}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """The one place where errors become exit codes."""
        gc.set_threshold(50_000)  # loading a site makes many objects and no garbage
        atexit.register(gc.freeze)  # and looking through them at the exit frees nothing of use
        for stream in (sys.stdout, sys.stderr):  # any record can be printed on any terminal
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(errors="backslashreplace")
        try:
            with interruptible():
                ctx.exit(super().invoke(ctx) or 0)
        except BrokenPipeError:
            raise
        except (AsrunError, OSError) as error:
            click.echo(
                f"{click.style('error', fg='red', bold=True)}: {inert(str(error))}", err=True
            )
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("Interrupted. Every record is whole.", err=True)
            ctx.exit(130)


@click.group(cls=_Asrun, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="asrun")
def main() -> None:
    """Run the programs behind a MkDocs site, and keep its pages true to them."""
