import os
import subprocess
from pathlib import Path

import click

from asrun.base.errors import AsrunError, require_known
from asrun.base.files import digest
from asrun.kinds.rust import Rust
from asrun.kinds.rust.versions import mirror_of
from asrun.kinds.versions import VersionSet
from asrun.mkdocs.config_file import find_config, open_site


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("name", metavar="SET")
@click.argument("folder", metavar="CRATE", type=click.Path(path_type=Path))
@click.argument("subcommand")
@click.argument("args", nargs=-1)
def cargo(name: str, folder: Path, subcommand: str, args: tuple[str, ...]) -> int:
    """Call cargo in the folder CRATE, with a version set's manifests and lock."""
    site = open_site(find_config(Path.cwd()))
    require_known("version set", [name], site.config.versions)
    versions, rust = VersionSet(site, name), site.part(Rust)
    found = [rust.crate(cell) for cell in rust.cells if cell in versions.cells]
    crates = {site.relative(crate.folder): crate for crate in found}
    require_known(f"crate of {name}", [given := site.relative(folder.absolute())], crates)
    mirror = mirror_of(versions, crate := crates[given])
    command = ["cargo", subcommand, f"--manifest-path={mirror.at(crate.path)}", *args]
    # Cargo's usual target folder would lie in the mirror, which keeps nothing of its own.
    env = {"CARGO_TARGET_DIR": f"{mirror.home}.target", **os.environ}
    copies = [mirror.at(path) for path in (crate.path, crate.workspace[0] / "Cargo.lock")]
    before = list(map(digest, copies))
    code = subprocess.run(command, cwd=crate.folder, env=env).returncode
    if list(map(digest, copies)) != before:
        raise AsrunError(
            "cargo changed only asrun's copy of the manifest or the lock, which is not kept. "
            f"Change the crate or the set itself, and run `asrun lock {name}`."
        )
    return code
