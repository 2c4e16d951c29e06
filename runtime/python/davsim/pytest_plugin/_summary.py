"""What concerns the whole session: baselines, and findings outside tests. Under xdist, the controller's has it all."""

from __future__ import annotations

from typing import Any

import pytest

from ._options import Settings, SuiteError


class Summary:
    def __init__(self, config: pytest.Config, settings: Settings) -> None:
        self._config, self._settings = config, settings
        self._results: dict[str, dict[str, Any]] = {}
        self._problems: list[str] = []
        self._text = ""

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # A failed teardown comes after the call, and so has the last word.
        if result := getattr(report, "davsim", None):
            self._results[result["name"]] = result

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._add_stray(getattr(node, "workeroutput", {}).get("davsim_stray"))

    def finish(self, session: pytest.Session, stray: str | None) -> None:
        """`stray` has the errors that came outside any test."""
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput["davsim_stray"] = stray
            return
        self._add_stray(stray)
        self._conclude_baselines()
        if self._problems and session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _add_stray(self, text: str | None) -> None:
        problem = f"davsim: outside any test, as when a module is imported:\n{text}"
        if text and problem not in self._problems:
            self._problems.append(problem)

    def _conclude_baselines(self) -> None:
        settings = self._settings
        if not self._results:
            return
        gate = {"baseline": settings.baseline, "record": settings.record, "fail_above": settings.fail_above}
        try:
            self._text = settings.ask("conclude", **gate, names=list(self._results), tests=list(self._results.values()))
        except SuiteError as error:
            self._problems.append(str(error))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._text or self._problems:
            terminalreporter.section("davsim", red=bool(self._problems))
            terminalreporter.line("\n".join([*self._problems, self._text]).strip())
