"""How a record stands to the repository, and to a new run."""

from asrun.records.accepting import accepting
from asrun.records.inputs import changed_inputs, inputs_now
from asrun.records.policy import (
    Fault,
    Finding,
    Result,
    Verdict,
    exit_code,
    findings,
    in_ci,
    is_required,
)
from asrun.records.state import Status, status_of

__all__ = [
    "Fault", "Finding", "Result", "Status", "Verdict", "accepting", "changed_inputs", "exit_code",
    "findings", "in_ci", "inputs_now", "is_required", "status_of",
]  # fmt: skip
