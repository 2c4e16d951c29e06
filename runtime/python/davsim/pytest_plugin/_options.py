"""The options, which are those of `davsim test` behind `--davsim-`, and the way to the C++ that acts on them."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import PIPE, Popen  # by name, since a test's mocks are still in place when it is judged
from typing import Any

import pytest

from .._installation import root


class SuiteError(Exception):
    """libexec/davsim-suite has refused a request."""


@dataclass
class Settings:
    folder: Path  # in which pytest was started; tests may leave it
    reports: Path | None
    baseline: str | None
    record: str | None
    fail_above: str | None
    timeout: float
    rows: int | None  # of each ttk_kernel*.csv
    max_elements: int | None
    for_cases: list[str]  # options of `davsim run`
    chip: dict[str, Any] = field(default_factory=dict)  # as the environment has it at the start

    def ask(self, task: str, **request: object) -> Any:
        program = root() / "libexec/davsim-suite"
        text = json.dumps({"task": task, **self.chip, **request}, default=os.fspath)
        try:
            with Popen([program], stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=self.folder) as process:
                try:
                    answer, complaint = process.communicate(text.encode())
                finally:
                    process.terminate()  # after Ctrl-C or a timeout, it stops the case that it runs
        except OSError as error:
            raise SuiteError(f"davsim: cannot run {program}: {error.strerror}") from None
        if process.returncode != 0:
            reason = complaint.decode(errors="replace").strip() or f"{program} ended with status {process.returncode}"
            raise SuiteError(f"davsim: {reason}")
        return json.loads(answer)


def path_of(node: Any) -> Path:
    return Path(node.path if hasattr(node, "path") else node.fspath)  # pytest 6 has only the second


def add_options(parser: pytest.Parser) -> None:
    add = parser.getgroup("davsim", "kernels on davsim").addoption
    add("--davsim-report", metavar="DIR", help="profile each test, and keep its report in a folder under DIR")
    add("--davsim-record-baseline", metavar="FILE", help="record the cycles of the tests that pass")
    add("--davsim-baseline", metavar="FILE", help="fail the tests that are slower than that record")
    add("--davsim-fail-above", metavar="PERCENT", help="how much slower they may be; by default 0")
    add("--davsim-config", metavar="NAME_OR_FILE", help="the chip, as for `davsim run`")
    add("--davsim-set", metavar="KEY=VALUE", action="append", default=[], help="change one figure; may be repeated")
    add("--davsim-checks", metavar="LIST", help="all, off, or some of them, as for `davsim run`")
    add("--davsim-timeout", metavar="SECONDS", type=float, default=300, help="of a case or a row: 300; 0 for none")
    add("--davsim-rows", metavar="N", type=int, help="run only the first N rows of each ttk_kernel*.csv")
    add("--davsim-max-elements", metavar="N", type=int, help="skip the rows that have a larger tensor")


def settings_of(config: pytest.Config) -> Settings:
    """Checks the options, and passes them on to the runtimes of this process and of its children."""
    option, folder = config.option, Path(config.invocation_params.dir)
    if not 0 <= option.davsim_timeout < float("inf"):
        raise pytest.UsageError("--davsim-timeout must be a number of seconds, or 0 for no limit")
    for name, limit in (("rows", option.davsim_rows), ("max-elements", option.davsim_max_elements)):
        if limit is not None and limit < 1:
            raise pytest.UsageError(f"--davsim-{name} must be at least 1")
    chosen = [("config", option.davsim_config), ("checks", option.davsim_checks)]
    chosen += [("set", figure) for figure in option.davsim_set]
    settings = Settings(
        folder=folder,
        reports=None if option.davsim_report is None else folder / option.davsim_report,
        baseline=option.davsim_baseline,
        record=option.davsim_record_baseline,
        fail_above=option.davsim_fail_above,
        timeout=option.davsim_timeout,
        rows=option.davsim_rows,
        max_elements=option.davsim_max_elements,
        for_cases=[f"--{name}={value}" for name, value in chosen if value is not None],
    )
    settings.chip = {
        "config": option.davsim_config or os.environ.get("DAVSIM_CONFIG") or None,
        "checks": option.davsim_checks or os.environ.get("DAVSIM_CHECKS") or None,
        "set": [line for line in os.environ.get("DAVSIM_SET", "").splitlines() if line] + option.davsim_set,
    }
    baselines = {"baseline": settings.baseline, "record": settings.record, "fail_above": settings.fail_above}
    environment = pytest.MonkeyPatch() if settings.reports or any(settings.chip.values()) else None
    try:
        if any(settings.chip.values()) or any(value is not None for value in baselines.values()):
            checked = settings.ask("check", **baselines)
            settings.chip["config"] = settings.chip["config"] and checked["config"]
        if settings.reports:
            settings.reports.mkdir(parents=True, exist_ok=True)
    except (SuiteError, OSError) as error:
        raise pytest.UsageError(str(error)) from None
    if environment:
        config.add_cleanup(environment.undo)
        variables = {**settings.chip, "set": "\n".join(settings.chip["set"]), "profile": settings.reports and "1"}
        for name, value in variables.items():
            if value:
                environment.setenv(f"DAVSIM_{name.upper()}", value)
    return settings
