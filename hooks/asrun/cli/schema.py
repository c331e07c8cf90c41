import click

from asrun.scaffold.json_schema import KINDS, json_schema


@click.command()
@click.argument("kind", type=click.Choice(list(KINDS)), default="manifest")
def schema(kind: str) -> None:
    """Print the JSON Schema of a manifest, or of asrun.toml (config)."""
    click.echo(json_schema(kind), nl=False)
