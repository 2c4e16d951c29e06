"""Gathers the names that the package shows."""

from ._errors import ArgumentError, CompileError, CrashError, Error, FindingError, FindingWarning, InputError
from ._findings import Finding, Frame, Site
from ._kernels import Kernel, Kernels, compile, load
from ._launch import Launch
from ._memory import Buffer, empty, fields, out, to_device, workspace
from ._operators import Operator, OperatorRun, operator
from ._tensors import tensor
from ._traces import Trace, TraceStep

__all__ = [
    "ArgumentError", "Buffer", "CompileError", "CrashError", "Error", "Finding", "FindingError", "FindingWarning",
    "Frame", "InputError", "Kernel", "Kernels", "Launch", "Operator", "OperatorRun", "Site", "Trace", "TraceStep",
    "compile", "empty", "fields", "load", "operator", "out", "tensor", "to_device", "workspace",
]  # fmt: skip
