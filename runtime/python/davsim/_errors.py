"""What the package raises and warns of."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._findings import Finding
    from ._launch import Launch


class Error(Exception):
    """The base of davsim's exceptions."""

    __module__ = "davsim"


class InputError(Error, ValueError):
    """A file, a config or an option is wrong."""

    __module__ = "davsim"


class ArgumentError(Error, TypeError, ValueError):
    """The arguments do not fit the kernel's parameters."""

    __module__ = "davsim"


class CompileError(Error):
    """A source gave no kernels. The text has the compiler's messages."""

    __module__ = "davsim"


class LaunchError(Error):
    def __init__(self, text: str, launch: Launch) -> None:
        super().__init__(text)
        self.launch = launch

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.launch)


class FindingError(LaunchError):
    """A launch had a finding that is an error. The text is what `davsim run` prints."""

    __module__ = "davsim"

    @property
    def findings(self) -> tuple[Finding, ...]:
        """The launch's errors, and then its warnings."""
        return tuple(sorted(self.launch.findings, key=lambda finding: finding.severity != "error"))


class CrashError(LaunchError):
    """The process that ran a kernel has died. Arrays and buffers are as they were before the launch."""

    __module__ = "davsim"


class FindingWarning(UserWarning):
    """A finding that is a warning."""

    __module__ = "davsim"

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding
