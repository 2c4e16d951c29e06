"""Findings, as report.json has them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

_MOST_SHOWN = 20  # of each severity, as on the terminal


@dataclass(frozen=True)
class Frame:
    file: str
    line: int
    function: str
    library: bool


@dataclass(frozen=True)
class Site:
    """A place that a finding involves. Its frames run from the intrinsic out to the kernel."""

    core: str
    pipe: str
    note: str
    frames: tuple[Frame, ...]


@dataclass(frozen=True)
class Finding:
    """A mistake that davsim has seen. `str` gives it as the terminal shows it."""

    kind: str
    severity: Literal["error", "warning"]
    message: str
    fatal: bool = field(repr=False)
    count: int = field(repr=False)
    sites: tuple[Site, ...] = field(repr=False)
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


def findings_in(records: Iterable[Mapping[str, Any]], key: Literal["findings", "suppressed"]) -> tuple[Finding, ...]:
    """Those of some records of the journal."""
    return tuple(
        Finding(
            entry["kind"],
            entry["severity"],
            entry["message"],
            entry["fatal"],
            entry["count"],
            tuple(map(_site_of, entry["sites"])),
            record["texts" if key == "findings" else "suppressed_texts"][at].rstrip("\n"),
        )
        for record in records
        for at, entry in enumerate(record.get(key, ()))
    )


def _site_of(site: Mapping[str, Any]) -> Site:
    frames = (Frame(each["file"], each["line"], each["function"], each["library"]) for each in site["frames"])
    return Site(site["core"], site["pipe"], site["note"], tuple(frames))


def describe(findings: Iterable[Finding]) -> str:
    texts: list[str] = []
    counts: dict[tuple[str, bool], int] = {}
    for finding in findings:
        group = finding.severity, finding.fatal
        counts[group] = counts.get(group, 0) + 1
        if counts[group] <= _MOST_SHOWN:
            texts.append(finding.text)
        elif counts[group] == _MOST_SHOWN + 1:
            texts.append(f"davsim: further {finding.severity}s are not shown; `findings` has them all")
    return "\n".join(texts)
