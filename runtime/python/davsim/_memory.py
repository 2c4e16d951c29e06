"""What a pointer can be given besides a plain array."""

from __future__ import annotations

import math
import operator
import sys
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

import numpy as np

from ._arrays import NARROW_FLOATS, Elements, dtype_of, elements_of, unpack
from ._errors import ArgumentError, FindingWarning
from ._findings import Finding
from ._types import Array, Bytes

Runs = tuple[tuple[int, int], ...]

# Not a number in most of the floats, so an element that a kernel skips does not pass for a result.
POISON = 0xFF


@dataclass(frozen=True)
class Contents:
    """An allocation at one moment. It never changes, so buffers and the launches that used them can share it."""

    size: int
    data: Bytes | int = field(repr=False)  # or the value of every byte
    written: Runs  # the checks count the rest as unwritten

    @staticmethod
    def of(data: Bytes) -> Contents:
        return Contents(data.size, data, ((0, data.size),))

    def copy(self) -> Bytes:
        return np.full(self.size, self.data, np.uint8) if isinstance(self.data, int) else self.data.copy()


def joined(runs: Iterable[tuple[int, int]]) -> Runs:
    result: list[tuple[int, int]] = []
    for start, end in sorted(runs):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return tuple(result)


class Buffer:
    """Memory on the device, which keeps its bytes, and which of them are written, from launch to launch."""

    __module__ = "davsim"

    def __init__(self, like: Elements, contents: Contents) -> None:
        self._like = like  # has the shape and the type, and no memory
        self._contents = contents
        self._warnings: tuple[Finding, ...] = ()  # for whoever reads it back

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._like.array.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        """That of `numpy()`."""
        held = self._like.array.dtype
        return held if held.name == self._like.type else dtype_of(self._like.type)

    @property
    def nbytes(self) -> int:
        return self._contents.size

    def numpy(self) -> Array:
        """A copy on the host."""
        return self._read_back().array.view(self.dtype)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a buffer on the device can only be copied")
        return np.asarray(self._read_back().array.view(self.dtype), dtype)

    def __repr__(self) -> str:
        return f"<davsim.Buffer {self._like.type}{list(self.shape)}>"

    def _read_back(self, stacklevel: int = 3) -> Elements:
        for finding in self._warnings:
            warnings.warn(FindingWarning(finding), stacklevel=stacklevel)
        data = self._contents.copy()
        if self._like.is_spread:
            data = unpack(data, self._like.array.size)
        return Elements(data.view(self._like.array.dtype).reshape(self.shape), self._like.type)


@dataclass(frozen=True)
class Output:
    target: object
    is_poisoned: bool = True  # otherwise an array keeps its bytes, which still count as unwritten


@dataclass(frozen=True)
class Workspace:
    contents: Contents


@dataclass(frozen=True)
class Fields:
    values: list[tuple[str, Any]]  # each type's name, and a number or a list


def to_device(array: object) -> Buffer:
    """A copy of an array or a tensor, of any layout, that stays on the device."""
    elements = elements_of(array, "davsim.to_device")
    if elements is None:
        raise ArgumentError(f"davsim.to_device takes an array or a tensor, not {type(array).__name__}")
    elements = elements.native()
    like = _hollow(elements.array.shape, elements.array.dtype, elements.type)
    return Buffer(like, Contents.of(elements.packed().copy()))


def empty(shape: SupportsIndex | Iterable[SupportsIndex], dtype: Any) -> Buffer:
    """A buffer on the device that nothing has written. `dtype` is numpy's, ml_dtypes', torch's or a name."""
    extents = tuple(map(operator.index, shape)) if isinstance(shape, Iterable) else (operator.index(shape),)
    if min(extents, default=0) < 0:
        raise ArgumentError(f"davsim.empty: the shape {list(extents)} has a negative extent")
    if "torch" in sys.modules and isinstance(dtype, sys.modules["torch"].dtype):
        dtype = str(dtype).rpartition(".")[2]
    if isinstance(dtype, str) and dtype.removesuffix("_x2") in (*NARROW_FLOATS, "int4", "uint4"):
        like = _hollow(extents, np.dtype(f"u{NARROW_FLOATS.get(dtype, 1)}"), dtype)
    else:
        sample = elements_of(np.empty(0, dtype), "davsim.empty")
        assert sample is not None
        like = _hollow(extents, sample.native().array.dtype, sample.type)
    count = math.prod(extents)
    size = (count + 1) // 2 if like.is_spread else count * like.array.itemsize
    return Buffer(like, Contents(size, POISON, ()))


def _hollow(shape: tuple[int, ...], dtype: np.dtype[Any], name: str) -> Elements:
    return Elements(np.broadcast_to(np.zeros((), dtype), shape), name)


def out(target: object) -> Output:
    """Marks an array or a buffer as an output: its bytes start as 0xFF, and the checks count them as unwritten."""
    return Output(target)


def workspace(size: SupportsIndex, *, fill: int | None = None) -> Workspace:
    """`size` bytes that last for one launch. They are unwritten, unless `fill` gives each a value."""
    count = operator.index(size)
    if count < 0:
        raise ArgumentError(f"davsim.workspace: the size must be 0 or more, not {count}")
    if fill is None:
        return Workspace(Contents(count, 0, ()))
    if fill not in range(256):
        raise ArgumentError(f"davsim.workspace: fill must be a byte, from 0 to 255, not {fill}")
    return Workspace(Contents(count, int(fill), ((0, count),)))


def fields(*values: object) -> Fields:
    """Tiling data for a GM_ADDR: numpy scalars and arrays, which are aligned as the members of a C struct."""
    typed = []
    for number, value in enumerate(values, 1):
        if not isinstance(value, (np.generic, np.ndarray)):
            raise ArgumentError(f"davsim.fields: value {number} needs a type, as in np.uint32(8) or np.float32([1, 2])")
        array = np.asarray(value)
        typed.append((array.dtype.name, (array.view(np.uint8) if array.dtype == bool else array).tolist()))
    return Fields(typed)
