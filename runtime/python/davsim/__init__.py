"""Runs Ascend 950 kernels on the davsim simulator.

    kernels = davsim.compile("add_one.asc")
    launch = kernels.add_one[2](x, y, 1024)
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

__all__ = [
    "ArgumentError",
    "Buffer",
    "CompileError",
    "CrashError",
    "Error",
    "Finding",
    "FindingError",
    "FindingWarning",
    "Frame",
    "InputError",
    "Kernel",
    "Kernels",
    "Launch",
    "Operator",
    "OperatorRun",
    "Site",
    "Trace",
    "TraceStep",
    "compile",
    "empty",
    "fields",
    "formats",
    "load",
    "operator",
    "out",
    "tensor",
    "testing",
    "to_device",
    "workspace",
]

if TYPE_CHECKING:
    from . import formats, testing
    from ._api import (
        ArgumentError,
        Buffer,
        CompileError,
        CrashError,
        Error,
        Finding,
        FindingError,
        FindingWarning,
        Frame,
        InputError,
        Kernel,
        Kernels,
        Launch,
        Operator,
        OperatorRun,
        Site,
        Trace,
        TraceStep,
        compile,
        empty,
        fields,
        load,
        operator,
        out,
        tensor,
        to_device,
        workspace,
    )

    __version__: str
else:
    # The pytest plugin and the command import this package too, and must not wait for numpy.
    def __getattr__(name: str) -> object:
        if name == "__version__":
            return importlib.import_module("importlib.metadata").version("davsim")
        if name in ("formats", "testing"):
            return importlib.import_module(f"davsim.{name}")
        if name not in __all__:
            raise AttributeError(f"module 'davsim' has no attribute '{name}'")
        globals()[name] = getattr(importlib.import_module("davsim._api"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
