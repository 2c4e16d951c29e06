"""Kernel binaries, and the kernels in them."""

from __future__ import annotations

import hashlib
import operator
import os
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, SupportsIndex, Union

import numpy as np

from . import _chips
from ._arguments import Arguments, in_order, signature_of
from ._errors import ArgumentError, CompileError, InputError
from ._launch import Binary, Launch, Record, run
from ._types import StrPath
from ._worker import Part, Reply, Worker, show


def compile(
    source: StrPath, *, flags: str | Iterable[StrPath] = (), defines: Mapping[str, object] | None = None
) -> Kernels:
    """Compiles a source as a case would, into the same cache. Paths in `flags` start at the current folder."""
    __tracebackhide__ = True  # for pytest
    reply = ask_here({"task": "compile", "flags": words_of(flags, defines)}, [os.fsencode(source)])
    if "error" in reply.header:
        raise CompileError(reply.stderr + reply.header["message"])
    show(reply.checked())
    return Kernels(binary_in(reply, source))


def words_of(flags: str | Iterable[StrPath], defines: Mapping[str, object] | None) -> list[str]:
    words = shlex.split(flags) if isinstance(flags, str) else [os.fspath(flag) for flag in flags]
    for name, value in (defines or {}).items():
        text = str(value).lower() if isinstance(value, (bool, np.bool_)) else value
        words.append(f"-D{name}" if value is None else f"-D{name}={text}")
    return words


def load(binary: StrPath) -> Kernels:
    """Reads a kernel binary, as `davsim cc -shared` makes it."""
    __tracebackhide__ = True
    if os.fspath(binary).endswith((".asc", ".cce", ".cpp", ".cc", ".cxx")):
        raise InputError(f"davsim.load: '{os.fspath(binary)}' is a source, which davsim.compile takes")
    return Kernels(binary_in(ask_here({"task": "read"}, [os.fsencode(binary)]).checked(), binary))


def ask_here(request: Mapping[str, Any], parts: Sequence[Part]) -> Reply:
    """A new worker has the folder and the environment that Python has now."""
    worker = Worker(os.environ)
    try:
        return worker.ask(request, parts)
    finally:
        worker.close()


def binary_in(reply: Reply, path: StrPath) -> Binary:
    contents = reply.parts[0].tobytes()
    digest = hashlib.sha256(contents).hexdigest()
    return Binary(os.fspath(path), os.path.abspath(path), digest, contents, reply.header["kernels"])


class Kernels:
    """The kernels of one binary: `kernels.add`, or `kernels["add<half, 128>"]`. Iterating gives their names."""

    __module__ = "davsim"

    def __init__(self, binary: Binary) -> None:
        self.__binary = binary
        self.__found: dict[str, list[int]] = {}

    def __places_of(self, name: str) -> list[int]:
        if name not in self.__found:
            names = list(self)
            self.__found[name] = [at for at, each in enumerate(names) if each == name] or _chips.ask(
                {"task": "find", "names": names, "entry": name}
            ).header["places"]
        return self.__found[name]

    def __kernel(self, name: str, error: type[Exception]) -> Kernel:
        places = self.__places_of(name)
        if len(places) == 1:
            return Kernel(self.__binary, places[0])
        if not places:
            raise error(f"'{self.__binary.origin}' has no kernel '{name}'; it has {', '.join(self)}")
        names = [self.__binary.kernels[place]["name"] for place in places]
        raise error(f"'{name}' names {' and '.join(names)}; choose one, as in kernels['{names[0]}']")

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith(("__", "_Kernels__")):  # as copy and pickle look for
            raise AttributeError(name)
        return self.__kernel(name, AttributeError)

    def __getitem__(self, name: str) -> Kernel:
        if not isinstance(name, str):
            raise TypeError(f"choose a kernel before its blocks, as in kernels['{next(iter(self))}'][{name}]")
        return self.__kernel(name, KeyError)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(self.__places_of(name))

    def __iter__(self) -> Iterator[str]:
        return (kernel["name"] for kernel in self.__binary.kernels)

    def __len__(self) -> int:
        return len(self.__binary.kernels)

    def __dir__(self) -> list[str]:
        return sorted({name.partition("<")[0].rpartition("::")[2] for name in self})

    def __repr__(self) -> str:
        return f"<davsim.Kernels of {self.__binary.origin}: {', '.join(self)}>"


Size = Union[SupportsIndex, Sequence[SupportsIndex]]
_SHAPE = ("blocks", "threads", "ub_bytes")


class Kernel:
    """`kernel[blocks](arguments)` launches it, or for a SIMT kernel `kernel[grid, threads, ub_bytes](arguments)`."""

    __module__ = "davsim"

    def __init__(self, binary: Binary, place: int) -> None:
        self._binary, self._place = binary, place
        self.name: str = binary.kernels[place]["name"]
        self.signature = signature_of(binary.kernels[place])

    def __getitem__(self, shape: SupportsIndex | tuple[Size | None, ...]) -> Launcher:
        parts = shape if isinstance(shape, tuple) else (shape,)
        if not 0 < len(parts) <= len(_SHAPE):
            raise ArgumentError(f"{self.name}: the brackets take {', '.join(_SHAPE)}, not {len(parts)} values")
        given = {key: part for key, part in zip(_SHAPE, parts) if part is not None or key == "blocks"}
        if "threads" in given and "most_threads" not in self._binary.kernels[self._place]:
            raise ArgumentError(f"{self.name} is no SIMT kernel, so it takes 'blocks' and no 'threads', not {shape!r}")
        return Launcher(self._binary, self._place, {key: self._size(key, part) for key, part in given.items()})

    def _size(self, key: str, size: Any) -> int | list[int]:
        if key != "ub_bytes" and isinstance(size, (tuple, list)):
            return [self._count(key, side) for side in size]
        return self._count(key, size)

    def _count(self, key: str, number: Any) -> int:
        try:
            count = operator.index(number)
        except TypeError:
            raise ArgumentError(f"{self.name}: '{key}' must be a whole number, not {number!r}") from None
        least = 0 if key == "ub_bytes" else 1
        if not least <= count < 2**63:
            raise ArgumentError(f"{self.name}: '{key}' must be at least {least} and fit the chip, not {count}")
        return count

    def __call__(self, *arguments: object, **named: object) -> NoReturn:
        raise ArgumentError(f"{self.name} needs its number of blocks in brackets, as in kernel[8](...)")

    def __repr__(self) -> str:
        return f"<davsim.Kernel {self.signature}>"


@dataclass(frozen=True)
class Launcher:
    """A kernel with its number of blocks, and perhaps of threads."""

    _binary: Binary
    _place: int
    _shape: Record

    def __call__(
        self,
        /,
        *arguments: object,
        config: StrPath | None = None,
        set: Mapping[str, object] | Iterable[str] | None = None,
        checks: str | Iterable[str] | None = None,
        skip: str | None = None,
        suppress: str | Iterable[str] | None = None,
        **named: object,
    ) -> Launch:
        """Runs the kernel to its end, and updates the arrays in place. The options are those of `davsim run`."""
        __tracebackhide__ = True
        kernel = self._binary.kernels[self._place]
        options: dict[str, Any] = {"config": config, "set": set, "checks": checks, "skip": skip, "suppress": suppress}
        # A parameter that has an option's name, and no value yet, comes first.
        for parameter in kernel["parameters"][len(arguments) :]:
            if options.get(parameter["name"]) is not None:
                named[parameter["name"]], options[parameter["name"]] = options[parameter["name"]], None
        choices = _chips.Choices.of(*options.values())
        described = Arguments(kernel, in_order(kernel, arguments, named))
        return run(self._binary, self._place, self._shape, described, choices)
