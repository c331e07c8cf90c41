"""The tasks that a Dask worker does."""

from distributed import get_worker

from asrun.files import digest, digest_of
from asrun.remote.agent import PACKAGE, Answer, Request, ask
from asrun.remote.snapshot import Snapshot
from asrun.run.machine import Machine
from asrun.run.process import Processes

# Records are equal only if the same code makes them, and a checkout's version number stands still.
ENGINE = digest_of(sorted(digest(path) for path in PACKAGE.rglob("*.py")))


def keep(snapshot: Snapshot) -> Snapshot:
    """Dask holds a task's result on its worker, so the sources travel there once."""
    return snapshot


def survey(snapshot: Snapshot, devices: list[str]) -> tuple[str, list[str]]:
    """This worker's asrun, and the devices whose probes pass here."""
    with snapshot.laid_out() as site:
        return ENGINE, list(filter(Machine(site, Processes()).has, devices))


def run(snapshot: Snapshot, request: Request) -> list[Answer]:
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    request.jobs = request.jobs or worker.state.nthreads
    with snapshot.laid_out() as site:
        # Dask cannot stop a task that has begun; it only marks it.
        answers = ask(site, request, abandoned=lambda: task.state == "cancelled")
        return [answer for answer in answers if answer.cell]
