"""Acts on a test's final verdict: keeps its report where `davsim diff` can read it, and notes its cycles."""

from __future__ import annotations

import hashlib
import re
import tempfile
from pathlib import Path

import pytest

from ._activity import Activity
from ._cases import Variant, name_of
from ._options import Settings
from ._watch import Watch, Wrapper, with_section


class Reports:
    def __init__(self, config: pytest.Config, settings: Settings, watch: Watch) -> None:
        self._config, self._settings, self._watch = config, settings, watch
        self._top = settings.reports

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if isinstance(item, Variant) and self._settings.reports:
            item.report_folder = self._folder_of(name_of(item, self._settings.folder))

    # The outermost wrapper, so that an xfail marker has had its say.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Wrapper:
        report = (yield).get_result()
        settings, activity = self._settings, self._watch.activity
        if not (report.failed or (report.when == "call" and report.passed and activity.is_called)):
            return
        name = name_of(item, settings.folder)
        if report.when == "call" and activity.cycles is not None:
            item.user_properties.append(("cycles", activity.cycles))
        if report.failed or settings.reports:
            try:
                said = self._keep(item, name, activity, report.passed)
            except Exception as error:  # whatever a test has left broken or mocked, the session must go on
                said = [f"davsim: cannot keep the report: {error}"]
                report.outcome = "failed"
            if said and report.failed:
                report.longrepr = with_section(report.longrepr or "", "\n".join(said))
        if settings.baseline or settings.record:
            report.davsim = {"name": name, "passed": report.passed, "cycles": activity.cycles}

    def _folder_of(self, name: str) -> Path:
        """Named after the test, so that it is the same in every run and differs between workers."""
        if self._top is None:
            cache = getattr(self._config, "cache", None)
            if cache is None:
                self._top = Path(tempfile.mkdtemp(prefix="davsim-reports-"))
            else:
                self._top = Path(cache.mkdir("davsim") if hasattr(cache, "mkdir") else cache.makedir("davsim"))
        words = re.sub(r"[^A-Za-z0-9_.=]+", "-", name)[-100:].strip("-.")
        return self._top / f"{words}-{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}"

    def _keep(self, item: pytest.Item, name: str, activity: Activity, passed: bool) -> list[str]:
        """Returns a sentence for each report."""
        has_launched = activity.launches or activity.journal or (isinstance(item, Variant) and item.has_verdict)
        # `davsim diff` must not take a test that failed early for one that has gone.
        if not has_launched and (passed or self._settings.reports is None):
            return []
        folder = self._folder_of(name)
        if not isinstance(item, Variant):
            said = self._keep_launches(folder, name, activity)
        elif item.has_verdict:
            if item.report_folder is None:
                item.run_variant(folder)  # again, now with the profiler
            said = [f"davsim: the report is {folder / 'report.html'}"]
        else:
            said = []
        self._settings.ask("result", folder=folder, test={"name": name, "passed": passed, "cycles": activity.cycles})
        return said

    def _keep_launches(self, folder: Path, name: str, activity: Activity) -> list[str]:
        launches = list(activity.launches.values())
        count = len(launches) + bool(activity.journal)
        self._settings.ask("clear", folder=folder, subfolders=count if count > 1 else 0)
        places = [folder] if count == 1 else [folder / str(number + 1) for number in range(count)]
        said = [
            f"davsim: the report of {launch.kernel} is {launch.save_report(place)}"
            for launch, place in zip(launches, places)
        ]
        if activity.count > len(launches):
            said.append(f"davsim: {len(launches)} of its {activity.count} launches have a report")
        if activity.journal:
            with tempfile.NamedTemporaryFile() as journal:
                journal.writelines(line + b"\n" for line in activity.journal)
                journal.flush()
                self._settings.ask("report", folder=places[-1], journal=journal.name, command=["pytest", name])
            said.append(f"davsim: the report is {places[-1] / 'report.html'}")
        return said
