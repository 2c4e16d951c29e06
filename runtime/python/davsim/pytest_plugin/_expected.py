"""Tells a FindingError that a test expected, or failed with, from one that something swallowed.

Neither pytest nor unittest has a hook for an exception that was expected, so this wraps the methods that receive one.
It does so only once a launch has had an error.
"""

from __future__ import annotations

import functools
import unittest.case
from collections.abc import Callable
from typing import Any

import pytest


def watch(patches: pytest.MonkeyPatch, on_seen: Callable[[BaseException], None]) -> None:
    """Calls `on_seen` for each such exception, and for those that it wraps."""

    def see(error: object, depth: int = 0) -> None:
        if isinstance(error, BaseException) and depth < 20:  # causes may form a circle
            on_seen(error)
            members = getattr(error, "exceptions", None)
            for inner in (error.__cause__, *(members if isinstance(members, tuple) else ())):
                see(inner, depth + 1)

    def wrap(owner: type, name: str, error_of: Callable[..., object]) -> None:
        method = getattr(owner, name)

        @functools.wraps(method)
        def wrapper(*arguments: Any, **keywords: Any) -> Any:
            __tracebackhide__ = True
            result = method(*arguments, **keywords)
            see(error_of(*arguments))
            return result

        patches.setattr(owner, name, wrapper)

    def error_in(info: Any, *_: object) -> object:
        return info._excinfo and info.value

    from _pytest._code import ExceptionInfo  # public only since pytest 7

    wrap(ExceptionInfo, "__init__", error_in)
    wrap(ExceptionInfo, "fill_unfilled", error_in)
    wrap(unittest.case._AssertRaisesContext, "__exit__", lambda _context, _kind, error, _traceback: error)
