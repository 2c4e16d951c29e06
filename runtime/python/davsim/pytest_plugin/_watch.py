"""Follows each test through its setup, call and teardown, and gives each phase the verdict that its kernels earn."""

from __future__ import annotations

import warnings
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING, Any

import pytest

from .. import _hooks
from .._errors import FindingError, FindingWarning, LaunchError
from .._findings import Finding
from ._activity import Activity
from ._cases import Variant, name_of
from ._journal import Journal
from ._options import Settings, SuiteError, path_of
from ._summary import Summary

if TYPE_CHECKING:
    from .. import Launch

Wrapper = Generator[None, Any, None]

_MOST_SHOWN = 20
_SWALLOWED = "davsim: that FindingError was caught; if the test expects it, use pytest.raises(davsim.FindingError)"
_UNHEARD = "davsim: a kernel had an error finding while DAVSIM_JOURNAL was changed; see the captured stderr"


class FoundDuringTest(FindingError):
    """Findings of any number of launches. Its base is what `xfail(raises=...)` names."""

    def __init__(self, text: str, findings: Iterable[Finding]) -> None:
        Exception.__init__(self, text)
        self._findings = tuple(findings)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self._findings


class Watch:
    def __init__(self, config: pytest.Config, settings: Settings, journal: Journal, summary: Summary) -> None:
        self._config, self._settings, self._journal, self._summary = config, settings, journal, summary
        self._outside = self.activity = Activity()
        self._files: list[str] = []  # of all tests, by which a baseline finds its own
        self._patches: pytest.MonkeyPatch | None = None
        _hooks.listeners.append(self._hear)
        config.add_cleanup(lambda: _hooks.listeners.remove(self._hear))

    def _hear(self, launch: Launch) -> None:
        self.activity.add_launch(launch)
        if launch.errors and self._patches is None:
            from . import _expected

            self._patches = pytest.MonkeyPatch()
            self._config.add_cleanup(self._patches.undo)
            _expected.watch(self._patches, self._excuse)

    def _excuse(self, error: BaseException) -> None:
        if isinstance(error, LaunchError) and not isinstance(error, FoundDuringTest):
            self.activity.raised[:] = [launch for launch in self.activity.raised if launch is not error.launch]

    def _catch_up(self) -> None:
        had_error = self._journal.settle()
        self.activity.add_lines(self._journal.take(), had_error)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if self._settings.baseline:
            self._files = sorted({str(path_of(item)) for item in session.items})

    # The innermost wrappers, so that the output of queued launches is captured with the test's.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_setup(self) -> Wrapper:
        self._catch_up()
        self.activity = Activity()
        yield
        self._catch_up()

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Wrapper:
        yield
        self._catch_up()
        self.activity.is_called = True
        if isinstance(item, Variant):
            self.activity.cycles = item.cycles

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_teardown(self) -> Wrapper:
        self.activity.counts_cycles = False
        yield
        self._catch_up()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        """Which test pays for a shared fixture is a matter of order, so its cycles are nobody's."""
        if fixturedef.scope == "function":
            yield
            return
        self._catch_up()
        counted, self.activity.counts_cycles = self.activity.counts_cycles, False
        yield
        self._catch_up()
        self.activity.counts_cycles = counted

    # Innermost too, so that an xfail marker sees the failure.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Wrapper:
        report = (yield).get_result()
        marker = item.get_closest_marker("davsim_expect")
        error = self._verdict_on_findings(item, expects_errors=marker is not None)
        if error is None and call.when == "call" and report.passed and self.activity.is_called:
            error = _unmet(marker, self.activity.error_kinds) or self._verdict_on_cycles(item)
        if error is not None and report.failed:
            report.longrepr = with_section(report.longrepr, str(error))
        elif error is not None:
            call.excinfo = _info_of(error)
            report.outcome = "failed"
            report.longrepr = item.repr_failure(_info_of(pytest.fail.Exception(str(error), pytrace=False)))

    def _verdict_on_findings(self, item: pytest.Item | None, expects_errors: bool) -> BaseException | None:
        activity = self.activity
        if not (activity.found or activity.raised or activity.has_unheard_error):
            return None
        found, activity.found = activity.found, []
        caught = [error for launch in activity.raised for error in launch.errors if not expects_errors]
        errors = [each for each in found if each.severity == "error" and not expects_errors] + caught
        errors += [each for each in _distinct(found) if each.severity != "error" and not _warn(each, item)]
        notes = [_SWALLOWED] * bool(caught) + [_UNHEARD] * activity.has_unheard_error
        activity.raised, activity.has_unheard_error = [], False
        if not errors and not notes:
            return None
        errors = _distinct(errors)
        if len(errors) > _MOST_SHOWN:
            notes.append(f"davsim: {len(errors) - _MOST_SHOWN} further findings are not shown")
        return FoundDuringTest("\n".join([*(each.text for each in errors[:_MOST_SHOWN]), *notes]), errors)

    def _verdict_on_cycles(self, item: pytest.Item) -> BaseException | None:
        settings, activity = self._settings, self.activity
        if settings.baseline is None:
            return None
        test = {"name": name_of(item, settings.folder), "passed": True, "cycles": activity.cycles}
        gate = {"baseline": settings.baseline, "fail_above": settings.fail_above, "names": self._files}
        try:
            regression = settings.ask("judge", test=test, **gate)
        except SuiteError as error:
            return error
        return AssertionError(f"davsim: {regression}") if regression else None

    def pytest_runtest_logfinish(self) -> None:
        self.activity = self._outside

    # After fixtures that an interrupted session still had, and before the summary.
    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self.activity = self._outside
        self._catch_up()
        error = self._verdict_on_findings(None, expects_errors=False)
        self._summary.finish(session, None if error is None else str(error))


def _unmet(marker: pytest.Mark | None, kinds: set[str]) -> BaseException | None:
    if marker is None or (kinds and kinds.issuperset(marker.args)):
        return None
    expected, found = ", ".join(map(str, marker.args)) or "any", ", ".join(sorted(kinds)) or "none"
    return AssertionError(f"davsim: the test expects errors of kind {expected}, and had {found}")


def _distinct(findings: Iterable[Finding]) -> list[Finding]:
    return list({finding.text: finding for finding in findings}.values())


def _warn(finding: Finding, item: pytest.Item | None) -> bool:
    """False if a filter makes it an error."""
    file, line = (str(path_of(item)), (item.location[1] or 0) + 1) if item else ("pytest", 0)
    try:
        warnings.warn_explicit(FindingWarning(finding), FindingWarning, file, line)
    except FindingWarning:
        return False
    return True


def _info_of(error: BaseException) -> pytest.ExceptionInfo[BaseException]:
    with pytest.raises(type(error)) as info:
        raise error
    return info


def with_section(failure: Any, text: str) -> Any:
    """Puts the text into the failure itself, which is shown whatever is captured, and goes into JUnit files."""
    if not hasattr(failure, "addsection"):
        return f"{failure}\n{text}"
    failure.addsection("davsim", text)
    return failure
