"""An operator's own rows, in ttk_kernel*.csv, as tests."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from .._errors import Error
from .._ttk import BadRow, Mismatch, Unjudged
from .._ttk.table import Row, rows_in
from ._options import Settings, path_of


def operator_around(file: Path) -> Path | None:
    return next((folder for folder in file.parents if (folder / "op_host").is_dir()), None)


class RowTest(pytest.Item):
    def __init__(self, *, row: Row, folder: Path, timeout: float, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._row, self._folder, self._timeout = row, folder, timeout

    def runtest(self) -> None:
        from .._ttk.judge import judge  # which needs numpy

        try:
            self._row.excuse()
            self._row.most_elements()  # a malformed row is an error, even without a golden
            with _time_limit(self._timeout):
                judge(self._folder, self._row)
        except Unjudged as reason:
            pytest.skip(f"davsim: {reason}")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, BadRow):
            return f"davsim: {path_of(self).name}:{self._row.line} cannot be judged: {excinfo.value}"
        if isinstance(excinfo.value, (Error, Mismatch, Warning)):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return path_of(self), self._row.line - 1, self.name


class RowFile(pytest.File):
    settings: Settings

    def collect(self) -> Iterator[RowTest]:
        file, settings = path_of(self), self.settings
        folder = operator_around(file)
        try:
            if folder is None:
                raise BadRow("it belongs to no operator, since no folder above it has an op_host")
            rows = rows_in(file)
        except (BadRow, OSError) as error:
            raise self.CollectError(f"davsim: {file}: {error}") from None
        taken, names = 0, Counter[str]()
        for row in rows:
            if taken == settings.rows:
                break
            names[row.name] += 1
            name = row.name if names[row.name] == 1 else f"{row.name} ({names[row.name]})"
            test = RowTest.from_parent(self, name=name, row=row, folder=folder, timeout=settings.timeout)
            if excuse := self._excuse(row):
                test.add_marker(pytest.mark.skip(reason=f"davsim: {excuse}"))
            else:
                taken += 1
            yield test

    def _excuse(self, row: Row) -> str | None:
        most = self.settings.max_elements
        try:
            excuse = row.excuse()
            if excuse is None and most is not None and row.most_elements() > most:
                return f"a tensor has more than {most} elements"
        except BadRow:  # its test says so
            return None
        return excuse


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """A limit that another plugin has set stays in charge."""
    if threading.current_thread() is not threading.main_thread() or signal.getitimer(signal.ITIMER_REAL)[0]:
        yield
        return

    def give_up(*_: object) -> None:
        pytest.fail(f"davsim: timed out after {seconds:g} s; --davsim-timeout sets the limit", pytrace=False)

    previous = signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
