"""One launch: running it, its results, and its report."""

from __future__ import annotations

import html
import json
import math
import os
import sys
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, SupportsIndex

from . import _hooks
from ._allocations import Allocation, Layout
from ._chips import JOURNAL, PROFILE, Chip, Choices, Config, borrowed
from ._errors import ArgumentError, CrashError, Error, FindingError, FindingWarning
from ._findings import Finding, describe, findings_in
from ._traces import Trace, request_for, trace_in
from ._types import StrPath
from ._worker import Part, Reply, show

Record = dict[str, Any]  # a line of the journal


class Arguments(Protocol):
    described: list[dict[str, Any]]  # one for each parameter
    allocations: list[Allocation]


@dataclass(frozen=True)
class Binary:
    origin: str  # the path that the user gave
    path: str
    digest: str
    contents: bytes = field(repr=False)
    kernels: list[Record] = field(repr=False)


@dataclass(frozen=True)
class Request:
    """All that a launch starts from. Runs are deterministic, so it gives the same results again."""

    binary: Binary
    header: Mapping[str, Any]
    parts: Sequence[Part]
    choices: Choices
    operator: Record | None  # what its tiling chose, for the report
    layouts: Sequence[Layout]

    def send(self, chip: Chip) -> Reply:
        binary = self.binary
        if binary.digest not in chip.binaries:
            load = {"task": "load", "binary": binary.digest}
            show(chip.worker.ask(load, [binary.contents, os.fsencode(binary.path)]).checked())
            chip.binaries.add(binary.digest)
        reply = chip.worker.ask(self.header, self.parts)
        return reply if reply.status is not None else reply.checked()


class Journal:
    """What the runtime wrote down during a launch."""

    def __init__(self, text: bytes, kept: Sequence[bool]) -> None:
        self.records: list[Record] = []
        self.lines = b""
        # Those of reading back a buffer that is `kept` on the device. They wait until the user does so.
        self.deferred: dict[int, list[Record]] = defaultdict(list)
        reading = None
        for line in text.split(b"\n")[:-1]:
            record = json.loads(line)
            if "reads_back" in record:
                reading = record["reads_back"]
            elif reading is not None and kept[reading]:
                self.deferred[reading].append(record)
            else:
                self.records.append(record)
                self.lines += line + b"\n"

    def results(self) -> Record:
        """The launch as report.json has it, or nothing after a crash."""
        return next((record["launch"] for record in self.records if "launch" in record), {})


class Launch:
    """What one launch gave. It keeps a copy of the arguments as they were, to make its report from."""

    __module__ = "davsim"

    def __init__(self, request: Request, config: Config, journal: Journal, kept: Sequence[bool]) -> None:
        results = journal.results()
        self.kernel: str = request.binary.kernels[request.header["kernel"]]["name"]
        grid = request.header["blocks"]
        self.blocks: int = math.prod(grid) if isinstance(grid, list) else grid
        self.completed: bool = results.get("completed", False)
        self.cycles: int = results.get("cycles", 0)
        self.time_us: float = results.get("time_us", 0.0)
        self.busy_cycles: dict[str, int] = {pipe["name"]: pipe["max_busy_cycles"] for pipe in results.get("pipes", ())}
        self.findings: tuple[Finding, ...] = findings_in(journal.records, "findings")
        self.suppressed: tuple[Finding, ...] = findings_in(journal.records, "suppressed")
        self.config: str = config.name
        self.skipped: str | None = config.skipped
        self._request, self._config, self._kept = request, config, kept
        self._death: Reply | None = None

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "error")

    def save_report(self, folder: StrPath) -> Path:
        """Writes what `davsim run --report` would, and gives the path of report.html.

        For its profile the launch runs again, on the copy of its arguments.
        """
        choices = self._config.for_replay(self._request.choices)
        chip = Chip(choices, prints=False)
        try:
            reply = self._death or self._request.send(chip)
            journal = Journal(reply.journal, self._kept)
            self._require_same(journal, reply, "report")
            signal = max(-(reply.status or 0), 0)
            ending = {"status": 128 + signal if signal else reply.status or 0, "signal": signal}
            command = [_printable(self._request.binary.origin)]
            request = {"task": "report", "command": command, "operator": self._request.operator, **ending}
            chip.worker.ask(request, [os.fsencode(Path(folder)), journal.lines]).checked()
        finally:
            chip.worker.close()
        return Path(folder) / "report.html"

    def trace(self, name: str, *index: SupportsIndex | tuple[SupportsIndex, ...]) -> Trace:
        """Follows one element of an argument back to the inputs, as in `launch.trace("y", 3, 17)`.

        For that the launch runs again, on the copy of its arguments.
        """
        numbers = [number for part in index for number in (part if isinstance(part, tuple) else (part,))]
        header = {**self._request.header, "traces": request_for(self._request.layouts, name, numbers)}
        if not self.completed:
            raise Error(f"there is no trace, since kernel {self.kernel} did not complete")
        chip = Chip(replace(self._config.for_replay(self._request.choices), profiles=False), prints=False)
        try:
            reply = replace(self._request, header=header).send(chip)
        finally:
            chip.worker.close()
        journal = Journal(reply.journal, self._kept)
        self._require_same(journal, reply, "trace")
        return trace_in(next(record for record in journal.records if "traces" in record))

    def _require_same(self, journal: Journal, reply: Reply, purpose: str) -> None:
        if journal.results().get("cycles", 0) != self.cycles:
            why = "it depends on more than its arguments" if reply.status is None else f"it {reply.ending()}"
            raise Error(f"there is no {purpose} of kernel {self.kernel}, since a second run differed: {why}")

    def __repr__(self) -> str:
        cycles = f"{self.cycles} cycles" if self.completed else "not completed"
        skipped = f", {self.skipped} skipped" if self.skipped else ""
        findings = ", ".join(sorted({finding.kind for finding in self.findings}))
        verdict = findings or ("no findings" if self.completed else "no verdict")
        return f"<davsim.Launch {self.kernel}[{self.blocks}]: {cycles}{skipped}, {verdict}>"

    def _repr_html_(self) -> str:
        with tempfile.TemporaryDirectory(prefix="davsim-") as folder:
            page = html.escape(self.save_report(folder).read_text(encoding="utf-8"))
        style = "width: 100%; height: 720px; border: 0; resize: vertical"
        return f'<iframe title="davsim report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


def _printable(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")


def run(
    binary: Binary, kernel: int, shape: Record, arguments: Arguments, choices: Choices, operator: Record | None = None
) -> Launch:
    __tracebackhide__ = True  # for pytest
    outer_journal = os.environ.get(JOURNAL)
    if outer_journal in _hooks.own_journals:
        outer_journal = _hooks.own_journals[outer_journal]
    if outer_journal and PROFILE in os.environ:
        choices = replace(choices, profiles=True)
    allocations = arguments.allocations
    header = {
        "task": "launch",
        "binary": binary.digest,
        "kernel": kernel,
        **shape,
        "arguments": arguments.described,
        "memories": [allocation.describe() for allocation in allocations],
    }
    parts = [b"" if isinstance(each.contents.data, int) else each.contents.data for each in allocations]
    layouts = [layout for region, each in enumerate(allocations) for layout in each.layouts(region)]
    request = Request(binary, header, parts, choices, operator, layouts)
    with borrowed(choices) as chip:
        reply = request.send(chip)

    kept = [allocation.buffer is not None for allocation in allocations]
    journal = Journal(reply.journal, kept)
    launch = Launch(request, chip.config, journal, kept)
    if reply.status is None:
        show(reply)
    else:
        launch.completed, launch._death = False, reply
    read_only = [
        allocations[memory["index"]].take_back(
            reply.parts[at],
            tuple(map(tuple, memory["written"])),
            findings_in(journal.deferred[memory["index"]], "findings"),
        )
        for at, memory in enumerate(reply.header.get("memories", ()))
    ]
    if outer_journal:
        _tell_davsim_run(outer_journal, journal, launch)
    for listener in _hooks.listeners:
        listener(launch)
    _raise_for(launch, reply, next(filter(None, read_only), None))
    return launch


def _tell_davsim_run(path: str, journal: Journal, launch: Launch) -> None:
    """Its summary and its status count every error, so it must also show those that the program catches."""
    with open(os.open(path, os.O_WRONLY | os.O_APPEND), "wb", buffering=0) as file:
        file.write(journal.lines)
    if launch.errors:
        print(describe(launch.errors), file=sys.stderr)


def _raise_for(launch: Launch, reply: Reply, changed_read_only: str | None) -> None:
    __tracebackhide__ = True
    if launch.errors:
        raise FindingError(describe(launch.findings), launch)
    if reply.status is not None:
        raise CrashError(f"{reply.stderr}davsim: the process that ran kernel {launch.kernel} {reply.ending()}", launch)
    for finding in launch.findings:
        warnings.warn(FindingWarning(finding), stacklevel=4 if launch._request.operator is None else 5)
    if changed_read_only:
        raise ArgumentError(f"{changed_read_only}: the kernel has changed it, and the array is read-only")
