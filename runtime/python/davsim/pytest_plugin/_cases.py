"""Case files as tests. What is a case, and whether it passes, is decided by the code of `davsim test`."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from .._errors import FindingWarning
from ._options import Settings, SuiteError, path_of

_WARNING = re.compile(r"^davsim: warning: .*(?:\n .*)*", re.MULTILINE)


class Variant(pytest.Item):
    def __init__(self, *, settings: Settings, found: dict[str, Any], **keywords: Any) -> None:
        super().__init__(**keywords)
        self._settings, self._found = settings, found
        self.label = f" [{found['name']}]" if found["name"] else ""  # after its file's name, as `davsim test` has it
        self.cycles: int | None = None
        self.has_verdict = False
        self.report_folder: Path | None = None  # if it is to be profiled

    def run_variant(self, folder: Path | None) -> Any:
        settings = self._settings
        request = {"file": path_of(self), "variant": self._found["variant"], "folder": folder}
        return settings.ask("run", **request, options=settings.for_cases, timeout=settings.timeout)

    def runtest(self) -> None:
        if self._found["variant"] == 0:
            pytest.fail(f"davsim: malformed case: {self._found['problem']}", pytrace=False)
        result = self.run_variant(self.report_folder)
        self.cycles, self.has_verdict = result["cycles"], result["has_verdict"]
        if not result["passed"]:
            pytest.fail(f"{result['reason']}\n{result['output']}", pytrace=False)
        self.add_report_section("call", "davsim", result["output"])
        for text in _WARNING.findall(result["output"]):
            warnings.warn_explicit(text, FindingWarning, str(path_of(self)), 1)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, (SuiteError, Warning)):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return path_of(self), 0, path_of(self).name + self.label


def name_of(item: pytest.Item, folder: Path) -> str:
    """For baselines and reports. A node id would not do: it starts at the rootdir, which any option's path can move."""
    file = os.path.relpath(path_of(item), folder)
    if isinstance(item, Variant):
        return file + item.label
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return "::".join([file, *classes, item.name])


class CaseFile(pytest.File):
    settings: Settings
    variants: list[dict[str, Any]]

    def collect(self) -> Iterator[Variant]:
        for found in self.variants:
            name = found["name"] or path_of(self).stem
            yield Variant.from_parent(self, name=name, settings=self.settings, found=found)


def finder(settings: Settings) -> object:
    """The plugin that collects cases and rows. pytest refuses a hook whose parameters are another version's."""

    def collect(file: Any, parent: pytest.Collector, keyword: str) -> pytest.File | None:
        if Path(file).match("ttk_kernel*.csv"):
            from ._rows import RowFile

            rows = RowFile.from_parent(parent, **{keyword: file})
            rows.settings = settings
            return rows
        if Path(file).suffix.lower() != ".toml":
            return None
        variants = settings.ask("find", file=file, is_named=parent.session.isinitpath(file))
        if not variants:
            return None
        case = CaseFile.from_parent(parent, **{keyword: file})
        case.settings, case.variants = settings, variants
        return case

    class Finder:
        def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
            return collect(file_path, parent, "path")

    class FinderBeforePytest7:
        def pytest_collect_file(self, path: object, parent: pytest.Collector) -> pytest.File | None:
            return collect(path, parent, "fspath")

    return Finder() if hasattr(pytest, "version_tuple") else FinderBeforePytest7()
