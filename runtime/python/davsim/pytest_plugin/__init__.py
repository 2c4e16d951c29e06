"""The pytest plugin: fails tests on findings, collects cases and rows, keeps reports and guards cycles.

pytest loads it in every project, so it imports little, and starts no process unless there is a need.
"""

from __future__ import annotations

from pathlib import Path

import pytest

from . import _cases
from ._journal import Journal
from ._options import add_options, settings_of
from ._reports import Reports
from ._summary import Summary
from ._watch import Watch

_JOURNAL = "davsim-journal"


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    _journal_of(early_config)  # a conftest.py may launch kernels too


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "davsim_expect(*kinds): error findings are expected, among them these kinds")
    settings = settings_of(config)
    summary = Summary(config, settings)
    watch = Watch(config, settings, _journal_of(config), summary)
    config.pluginmanager.register(summary, "davsim-summary")
    config.pluginmanager.register(watch, "davsim-watch")
    config.pluginmanager.register(Reports(config, settings, watch), "davsim-reports")
    config.pluginmanager.register(_cases.finder(settings), "davsim-cases")


@pytest.hookimpl(optionalhook=True, tryfirst=True)  # from pytest 8
def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """The vendor's folders of operators are packages that only its build can import, and their rows need none."""
    if (path / "__init__.py").is_file() and any(path.glob("*/tests/**/ttk_kernel*.csv")):
        return pytest.Dir.from_parent(parent, path=path)
    return None


def _journal_of(config: pytest.Config) -> Journal:
    journal: Journal | None = config.pluginmanager.get_plugin(_JOURNAL)
    if journal is None:
        journal = Journal()
        config.add_cleanup(journal.close)
        config.pluginmanager.register(journal, _JOURNAL)
    return journal
