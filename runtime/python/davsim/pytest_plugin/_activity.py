"""What kernels did during one test, or between tests."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .._findings import Finding, findings_in

if TYPE_CHECKING:
    from .. import Launch

# Each holds a copy of its inputs.
_MOST_KEPT = 8


@dataclass
class Activity:
    cycles: int | None = None
    counts_cycles: bool = True
    is_called: bool = False  # subtests have reports before that
    found: list[Finding] = field(default_factory=list)  # in the journal, and not yet judged
    raised: list[Launch] = field(default_factory=list)  # whose errors the test has not yet owned up to
    error_kinds: set[str] = field(default_factory=set)
    has_unheard_error: bool = False
    journal: list[bytes] = field(default_factory=list)
    launches: dict[tuple[object, ...], Launch] = field(default_factory=dict)  # for reports
    count: int = 0  # of the package's launches

    def add_launch(self, launch: Launch) -> None:
        self.count += 1
        if launch.completed and launch.skipped != "timing":
            self._add_cycles(launch.cycles)
        if launch.errors:
            self.raised.append(launch)
            self.error_kinds.update(error.kind for error in launch.errors)
        # The last of launches that look alike stands for them, and those with errors are the last to go.
        key = (launch.kernel, launch.blocks, launch.cycles, bool(launch.errors))
        self.launches.pop(key, None)
        self.launches[key] = launch
        if len(self.launches) > _MOST_KEPT:
            del self.launches[min(self.launches, key=lambda each: bool(each[-1]))]

    def add_lines(self, lines: list[bytes], had_error: bool) -> None:
        """`had_error` is what this process's runtime says of itself."""
        found: list[Finding] = []
        for line in lines:
            try:
                record = json.loads(line)
            except ValueError:  # a child was killed in the middle of it
                continue
            self.journal.append(line)
            if "launch" in record and record["launch"]["completed"]:
                self._add_cycles(record["launch"]["cycles"])
            if "findings" in record:
                found += _findings_in(record)
        kinds = {finding.kind for finding in found if finding.severity == "error"}
        self.found += found
        self.error_kinds |= kinds
        self.has_unheard_error |= had_error and not kinds

    def _add_cycles(self, cycles: int) -> None:
        if self.counts_cycles:
            self.cycles = (self.cycles or 0) + cycles


def _findings_in(record: dict[str, Any]) -> tuple[Finding, ...]:
    # A program may have brought along the runtime of an older installation, which writes no texts.
    brief = ["davsim: {severity}: {kind}: {message}".format(**finding) for finding in record["findings"]]
    return findings_in([{"texts": brief, **record}], "findings")
