"""How the pytest plugin hears of launches."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._launch import Launch

# Each is called for every launch that reached the simulator, before its warnings and its exception.
listeners: list[Callable[[Launch], None]] = []

# Launches are copied into the file that DAVSIM_JOURNAL names, or if that is one of these, into its value, if any.
own_journals: dict[str, str | None] = {}
