"""A session of bash or sh, which is a command."""

from dataclasses import replace

from asrun.base.processes import Exited
from asrun.kinds.artifact import Artifact, Run
from asrun.kinds.command import start
from asrun.kinds.fence.kind import listing_of
from asrun.kinds.parcel import Parcel
from asrun.kinds.python.interpreter import PLACES
from asrun.model import Cell, Outcome, Site
from asrun.model.fences.listing import NAME


def artifact(site: Site, cell: Cell) -> Artifact:
    return replace(start.artifact(cell, _words(cell), site.root), conclude=conclude)


def parcel(site: Site, cell: Cell) -> Parcel:
    return start.parcel(cell, _words(cell), site.root)


def conclude(exited: Exited) -> Run:
    """A program that is not found is a fault like any other, since a fence names its status."""
    outcome: Outcome = "error" if exited.exit else "ok"
    run = Run(exited.output, outcome, exited.exit, {}, places=PLACES)
    return replace(run, touches=exited.touches or (), observed=exited.touches is not None)


def _words(cell: Cell) -> list[str]:
    listing = listing_of(cell)
    return [listing.language, "-c", listing.text, NAME]
