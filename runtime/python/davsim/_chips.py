"""Workers by the chip that they simulate. They keep no data, so any that fits can take the next launch."""

from __future__ import annotations

import contextlib
import json
import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ._errors import InputError
from ._types import StrPath
from ._worker import Part, Reply, Worker

JOURNAL, PROFILE = "DAVSIM_JOURNAL", "DAVSIM_PROFILE"
_LOG_VARIABLES = ("DAVSIM_LOG", "DAVSIM_LOG_FILE")
_VARIABLES = ("DAVSIM_CONFIG", "DAVSIM_SET", "DAVSIM_CHECKS", "DAVSIM_SUPPRESS", *_LOG_VARIABLES)
_MOST_IDLE = 8
_MOST_BINARIES = 200  # a worker keeps a descriptor for each


@dataclass(frozen=True)
class Choices:
    """A launch's options, and the environment that they add to."""

    config: str | None = None
    figures: tuple[str, ...] = ()
    checks: str | None = None
    suppress: tuple[str, ...] = ()
    variables: tuple[tuple[str, str], ...] = ()
    folder: str = ""  # the current one, if a config's path may start there
    profiles: bool = False

    @staticmethod
    def of(
        config: StrPath | None,
        figures: Mapping[str, object] | Iterable[str] | None,
        checks: str | Iterable[str] | None,
        skip: str | None,
        suppress: str | Iterable[str] | None,
    ) -> Choices:
        overrides = list(_overrides(figures, "") if isinstance(figures, Mapping) else _strings(figures, "set"))
        if skip is not None:
            if skip not in ("nothing", "mmad", "values", "timing"):
                raise InputError(f"skip must be 'mmad', 'values', 'timing' or 'nothing', not {skip!r}")
            overrides.append(f"run.skip={skip}")
        if any("\n" in override for override in overrides):
            raise InputError("set: a figure must be on one line")
        variables = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
        return Choices(
            None if config is None else os.fspath(config),
            tuple(overrides),
            None if checks is None else ",".join(_strings(checks, "checks")) or "off",
            _strings(suppress, "suppress"),
            tuple(variables.items()),
            os.getcwd() if config is not None or "DAVSIM_CONFIG" in variables else "",
        )

    def describe(self) -> dict[str, object]:
        """As tools/worker/session.h has it."""
        chosen = {
            "config": self.config,
            "set": self.figures,
            "checks": self.checks,
            "suppress": self.suppress,
            "profiles": self.profiles,
        }
        return {key: value for key, value in chosen.items() if value is not None}


def _strings(given: object, option: str) -> tuple[str, ...]:
    if given is None:
        return ()
    items = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"{option} takes a string or a list of strings, not {given!r}")
    return tuple(map(str, items))


def _overrides(figures: Mapping[str, object], prefix: str) -> Iterator[str]:
    for key, value in figures.items():
        if isinstance(value, Mapping):
            yield from _overrides(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}={json.dumps(bool(value)) if isinstance(value, (bool, np.bool_)) else value}"


@dataclass(frozen=True)
class Config:
    """What some choices came to."""

    name: str
    skipped: str | None
    files: dict[str, bytes | None] = field(repr=False)  # the user's own, as they were
    figures: dict[str, object] = field(repr=False)  # only if there are such files

    def is_current(self) -> bool:
        return all(_contents(file) == contents for file, contents in self.files.items())

    def for_replay(self, choices: Choices) -> Choices:
        """Choices that give this chip again, whatever has become of the current folder and of the files."""
        variables = tuple(pair for pair in choices.variables if pair[0] not in _LOG_VARIABLES)
        again = replace(choices, config=self.name, variables=variables, profiles=True)
        if self.is_current():
            return again
        return replace(again, config="ascend950pr", figures=tuple(_overrides(self.figures, "")))


def _contents(file: str) -> bytes | None:
    try:
        return Path(file).read_bytes()
    except OSError:
        return None


class Chip:
    def __init__(self, choices: Choices, *, prints: bool = True) -> None:
        self.choices = choices
        self.binaries: set[str] = set()
        environment = {name: value for name, value in os.environ.items() if name not in _VARIABLES}
        self.worker = Worker({**environment, **dict(choices.variables)}, prints=prints)
        try:
            facts = self.worker.ask({"task": "start", **choices.describe()}).checked().header
        except BaseException:
            self.worker.close()
            raise
        files = {file: _contents(file) for file in facts["files"]}
        self.config = Config(facts["config"], facts["skipped"], files, facts["figures"])

    def is_usable(self) -> bool:
        return self.worker.is_alive() and len(self.binaries) < _MOST_BINARIES and self.config.is_current()


@contextlib.contextmanager
def borrowed(choices: Choices) -> Iterator[Chip]:
    """A chip that no other thread is using."""
    with _lock:
        chip = next((each for each in reversed(_idle) if each.choices == choices), None)
        if chip is not None:
            _idle.remove(chip)
    if chip is not None and not chip.is_usable():
        chip.worker.close()
        chip = None
    chip = chip or Chip(choices)
    try:
        yield chip
    finally:
        with _lock:
            if chip.worker.is_alive():
                _idle.append(chip)
            if len(_idle) > _MOST_IDLE:
                _idle.pop(0).worker.close()


def ask(header: Mapping[str, Any], parts: Sequence[Part] = ()) -> Reply:
    """For a task that simulates nothing."""
    with borrowed(Choices()) as chip:
        return chip.worker.ask(header, parts).checked()


def _forget() -> None:
    global _lock
    _lock = threading.Lock()
    _idle.clear()


_idle: list[Chip] = []  # the one that was used last is last
_lock = threading.Lock()
os.register_at_fork(after_in_child=_forget)
