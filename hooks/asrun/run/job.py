"""Windows has no process groups to kill. A job object holds a child and all that it starts."""

import ctypes
import subprocess
import sys
from ctypes import wintypes

import psutil

assert sys.platform == "win32"  # tells mypy

# Suspended, so that it starts nothing outside the job; in a group, so that Ctrl-C is ours alone.
FLAGS = 0x4 | subprocess.CREATE_NEW_PROCESS_GROUP
_SET_QUOTA_AND_TERMINATE = 0x100 | 0x1
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE
_jobs: dict[int, wintypes.HANDLE] = {}


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (
        ("basic", _BasicLimits),
        ("io", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


def enclose(pid: int) -> None:
    """Put a process that was started with FLAGS into a job of its own, and let it run."""
    job = _jobs[pid] = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
    process = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
    limits = _ExtendedLimits(_BasicLimits(flags=_KILL_ON_JOB_CLOSE))
    # If these fail, the process still runs, and its tree is still found by its parents.
    _kernel.SetInformationJobObject(
        job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
    )
    _kernel.AssignProcessToJobObject(job, process)
    _kernel.CloseHandle(process)
    psutil.Process(pid).resume()


def close(pid: int) -> None:
    """Ends every process in the job. So does the end of asrun, however that comes."""
    if job := _jobs.pop(pid, None):
        _kernel.CloseHandle(job)
