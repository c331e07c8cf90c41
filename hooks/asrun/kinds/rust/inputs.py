"""The parts of cargo's files that can change a binary."""

from pathlib import Path

from asrun.base.files import digest, digest_of
from asrun.kinds.rust import config, package, shapes
from asrun.kinds.rust.crate import Crate, Target
from asrun.kinds.rust.lock import identity
from asrun.model import Input, Site


def cargo_inputs(site: Site, crate: Crate, target: Target, build: str) -> dict[Input, str]:
    parts: dict[tuple[str, Path], object] = {
        ("cargo", local.path): _build_settings(local) for local in crate.declared
    }
    entries = () if target.kind == "lib" else crate.manifest.get(target.kind, ())
    own = [entry for entry in entries if entry.get("name") == target.name]
    parts["cargo", crate.path] = [parts["cargo", crate.path], own]
    parts["profile", crate.workspace[0] / "Cargo.toml"] = _profile(crate, build)
    parts["lock", crate.lock.path] = sorted(map(identity, crate.lock.closure))
    parts |= {("config", path): digest(path) for path in crate.configs}
    found = {Input(kind, site.relative(at)): digest_of(data) for (kind, at), data in parts.items()}
    if crate.toolchain and crate.toolchain[1]:
        found[Input("toolchain", site.relative(crate.toolchain[0]))] = crate.toolchain[1]
    return found


def implied_inputs(site: Site, crate: Crate) -> dict[Input, str]:
    """What the first release overlooked. Its parts above must stay as they are."""
    parts: dict[tuple[str, Path], object] = {}
    workspaces: dict[Path, dict[str, object]] = {}
    for local in crate.local:
        parts["package", local.path] = [package.stated(local), _other_settings(local)]
        if local not in crate.declared:
            parts["cargo", local.path] = _build_settings(local)
        if "workspace" in local.workspace[1]:
            workspaces.setdefault(local.workspace[0], {})[local.name] = _from_workspace(local)
    parts |= {("workspace", root / "Cargo.toml"): given for root, given in workspaces.items()}
    for file in config.own_files(crate):
        if file.included:
            parts["config", file.path] = digest(file.path)
        if "paths" in file.table:  # a crate may appear below one of them
            parts["paths", file.path] = sorted(site.relative(c.folder) for c in crate.local)
    return {Input(kind, site.relative(at)): digest_of(data) for (kind, at), data in parts.items()}


def suite_inputs(site: Site, crate: Crate) -> dict[Input, str]:
    """What decides which tests there are. Cargo finds that out itself, where nothing observes."""
    targets = {
        kind: [{name: site.relative(at) for name, at in paths.items()}, crate.manifest.get(kind)]
        for kind, paths in crate.targets.items()
    }
    profile = crate.workspace[1].get("profile", {}).get("test")
    return {Input("tests", site.relative(crate.path)): digest_of([targets, profile])}


def _other_settings(crate: Crate) -> object:
    keys = ("target", "replace", "cargo-features", *shapes.OLD_KINDS)
    return [
        [crate.manifest.get(key) for key in keys],
        [crate.manifest["package"].get(key) for key in ("resolver", "autolib", "workspace")],
    ]


def _from_workspace(crate: Crate) -> object:
    manifest = crate.workspace[1]
    workspace = manifest["workspace"]
    return [
        package.inherited(crate),
        [manifest.get("replace"), manifest.get("package", {}).get("resolver")],
        [workspace.get("lints"), workspace.get("package", {}).get("edition")],
    ]


def _build_settings(crate: Crate) -> object:
    return [
        crate.dependencies,
        [crate.manifest["package"].get(key) for key in ("edition", "build", "links")],
        [crate.manifest.get(key) for key in ("features", "lib", "lints")],
        [(crate.folder / name).is_file() for name in ("build.rs", "src/lib.rs")],
    ]


def _profile(crate: Crate, build: str) -> object:
    manifest = crate.workspace[1]
    workspace = manifest.get("workspace", {})
    profiles = manifest.get("profile", {})
    own = {"debug": profiles.get("dev"), "release": profiles.get("release")}
    return [
        own.get(build, profiles),  # a custom profile may inherit from any other
        manifest.get("patch"),
        [workspace.get("resolver"), workspace.get("lints")],
        workspace.get("package", {}).get("edition"),
    ]
