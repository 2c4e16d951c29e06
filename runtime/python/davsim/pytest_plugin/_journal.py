"""Hears of launches that do not go through the package: those of a library in this process, and of child processes.

Their runtimes append to the file that DAVSIM_JOURNAL names. runtime/host/choices/protocol.h describes its lines.
"""

from __future__ import annotations

import contextlib
import ctypes
import os
import tempfile
from typing import Any

import pytest

from .. import _hooks

_VARIABLE = "DAVSIM_JOURNAL"
_PREFIX = "davsim-pytest-"


class Journal:
    def __init__(self) -> None:
        descriptor, self._path = tempfile.mkstemp(prefix=_PREFIX)
        self._file = os.fdopen(descriptor, "rb")
        self._rest = b""
        self._runtime: ctypes.CDLL | None = None
        self._inherited = os.environ.get(_VARIABLE)
        # Under `davsim run pytest`, that still gets everything. Another pytest's must not: it has its own verdicts.
        self._outer = None if os.path.basename(self._inherited or _PREFIX).startswith(_PREFIX) else self._inherited
        os.environ[_VARIABLE] = self._path
        _hooks.own_journals[self._path] = self._outer
        # No listener hears a forked child, so there the package must write its launches too.
        os.register_at_fork(after_in_child=lambda: _hooks.own_journals.pop(self._path, None))

    def settle(self) -> bool:
        """Runs what is queued in this process. Says whether it has had an error, which then costs no exit status."""
        _hooks.own_journals[self._path] = self._outer  # a forked child that runs tests does have a listener
        if self._runtime is None:
            try:
                self._runtime = ctypes.CDLL("libdavsim.so.1", mode=os.RTLD_NOLOAD)
            except OSError:
                return False
        # A kernel binary may have brought along the runtime of an older installation.
        return hasattr(self._runtime, "davsim_settle") and bool(self._runtime.davsim_settle())

    def take(self) -> list[bytes]:
        """The whole lines that have come since the last call."""
        *lines, self._rest = (self._rest + self._file.read()).split(b"\n")
        if self._outer and lines:
            with open(self._outer, "ab", buffering=0) as outer:
                outer.write(b"".join(line + b"\n" for line in lines))
        return lines

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["davsim_journal"] = self._outer

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._outer = getattr(session.config, "workerinput", {}).get("davsim_journal", self._outer)

    def close(self) -> None:
        if self._inherited is None:
            os.environ.pop(_VARIABLE, None)
        else:
            os.environ[_VARIABLE] = self._inherited
        _hooks.own_journals.pop(self._path, None)
        self._file.close()
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self._path)
