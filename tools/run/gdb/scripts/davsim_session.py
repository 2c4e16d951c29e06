"""Sets gdb up for a program that runs on davsim."""
# mypy: allow-subclassing-any

from __future__ import annotations

import os
import signal
from pathlib import Path

import gdb  # type: ignore[import-untyped]

SEGV_ACCERR = 2


class IsCrash(gdb.Function):
    """Whether this SIGSEGV is a real one: $davsim_is_crash().

    davsim closes pages to see who touches them, and opens them again in its handler. If the fault is none of those,
    the handler steps aside, and the fault comes again.
    """

    def invoke(self, *_: gdb.Value) -> bool:
        status = Path(f"/proc/{gdb.selected_inferior().pid}/status").read_text(errors="replace")
        caught = int(status.split("\nSigCgt:")[1].split()[0], 16)
        has_handler = caught >> (signal.SIGSEGV - 1) & 1
        return not has_handler or int(gdb.parse_and_eval("$_siginfo.si_code")) != SEGV_ACCERR


def shared_files() -> list[Path]:
    """Those in which the program leaves its results for `davsim run`, and a case's arguments."""
    named = [Path(os.environ[name]) for name in ("DAVSIM_JOURNAL", "DAVSIM_WATCH") if name in os.environ]
    descriptors = Path("/proc/self/fd").iterdir()
    return named + [each for each in descriptors if os.path.realpath(each).startswith("/memfd:davsim-case")]


def start_each_run_afresh() -> None:
    """A second `run` must not begin with the outputs of the first, or add to its report."""
    originals = {file: file.read_bytes() for file in shared_files()}

    def restore(event: gdb.NewThreadEvent) -> None:
        thread = event.inferior_thread
        if thread.num != 1 or thread.inferior.num != 1 or thread.inferior.pid in seen:
            return
        seen.add(thread.inferior.pid)
        for file, original in originals.items():
            file.write_bytes(original)

    seen: set[int] = set()
    gdb.events.new_thread.connect(restore)


def prepare() -> None:
    start_each_run_afresh()
    IsCrash("davsim_is_crash")
    for command in (
        "set breakpoint pending on",  # a case's kernel is loaded as it runs
        "set print inferior-events off",  # `davsim print` forks
        "set print static-members off",  # the vendor's queues have dozens
        "handle SIGSEGV nostop noprint pass",
        "catch signal SIGSEGV",
        "condition $bpnum $davsim_is_crash()",
    ):
        gdb.execute(command, to_string=True)
