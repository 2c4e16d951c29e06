"""The tensors of an operator's call: arrays, and what an array cannot say of itself."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, SupportsIndex

import numpy as np

from ._allocations import Address, Allocations
from ._arguments import check_layout
from ._arrays import NARROW_FLOATS, Elements, dtype_of, elements_of, name_of
from ._errors import ArgumentError
from ._memory import Buffer, Output
from ._types import Bytes

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Tensor:
    """What is None comes from the array, or else from the operator."""

    target: object = None
    type: str | None = None
    shape: Shape | None = None
    format: str | None = None
    origin_shape: Shape | None = None
    origin_format: str | None = None


def tensor(
    array: object = None,
    *,
    dtype: Any = None,
    shape: Iterable[SupportsIndex] | None = None,
    format: str | None = None,
    origin_shape: Iterable[SupportsIndex] | None = None,
    origin_format: str | None = None,
) -> Tensor:
    """An operator's input or output with a format, or with a type of which the array holds the codes.

    An output needs no array, and the operator infers what is left out.
    """
    type_ = None if dtype is None else name_of(dtype)
    return Tensor(array, type_, _shape(shape, "shape"), format, _shape(origin_shape, "origin_shape"), origin_format)


def _shape(given: Iterable[SupportsIndex] | None, name: str) -> Shape | None:
    try:
        extents = None if given is None else tuple(map(operator.index, given))
    except TypeError:
        raise ArgumentError(f"davsim.tensor: '{name}' must be a list of whole numbers, not {given!r}") from None
    if not all(0 <= extent < 2**63 for extent in extents or ()):
        raise ArgumentError(f"davsim.tensor: '{name}' has an extent that is negative or too large: {given!r}")
    return extents


def _bits_of(type_: str) -> int:
    width = re.search(r"\d+", type_)
    return int(width[0]) if width else 8


def _bytes_of(type_: str, shape: Shape) -> int:
    return (math.prod(shape) * _bits_of(type_) + 7) // 8


class Operand:
    """One tensor on its way to the device."""

    def __init__(self, value: object, what: str, *, is_input: bool) -> None:
        self._what = what
        inner = value.target if isinstance(value, Output) else value
        self._tensor = inner if isinstance(inner, Tensor) else Tensor(inner)
        target = self._tensor.target
        self._is_unwritten = target is None or isinstance(value, Output) or isinstance(target, Output)
        self._is_poisoned = not isinstance(value, Output) or value.is_poisoned
        self.target = target.target if isinstance(target, Output) else target
        self._elements = self.target._like if isinstance(self.target, Buffer) else elements_of(self.target, what)
        if self._elements is None and (is_input or self.target is not None):
            given = "None" if self.target is None else type(self.target).__name__
            raise ArgumentError(f"{what} takes an array, a tensor or a davsim.Buffer, not {given}")
        if is_input and self._is_unwritten:
            raise ArgumentError(f"{what} is no output, so it cannot be a davsim.out")
        if self._elements is not None:
            if not isinstance(self.target, Buffer):
                check_layout(self._elements, not is_input, what)
            self._complete(self._elements)

    def _complete(self, elements: Elements) -> None:
        type_, shape = self._tensor.type or elements.number_type, self._tensor.shape
        if type_ != elements.number_type and not elements.is_integer and (type_, elements.type) != _HALF_PAIRS:
            raise ArgumentError(f"{self._what}: the array holds {elements.type}, and so no codes of {type_}")
        if shape is None:
            shape = tuple(elements.array.shape)
            held = 4 if elements.is_spread else 8 * elements.array.itemsize
            if held != _bits_of(type_):
                shape = (*shape[:-1], (shape[-1] if shape else 1) * held // _bits_of(type_))
        if _bytes_of(type_, shape) != elements.device_bytes:
            raise ArgumentError(
                f"{self._what}: {type_}{list(shape)} has {_bytes_of(type_, shape)} bytes, "
                f"and the array {elements.device_bytes}"
            )
        self._tensor = replace(self._tensor, type=type_, shape=shape)

    def describe(self) -> dict[str, Any]:
        """As tools/worker/operators.h has it."""
        return {key: value for key, value in vars(self._tensor).items() if key != "target" and value is not None}

    def values(self) -> Bytes:
        assert self._elements is not None
        return self.target._contents.copy() if isinstance(self.target, Buffer) else self._elements.packed()

    def provide(self, type_: str, shape: Shape) -> None:
        """Gives an output that has no array yet a new one."""
        if self._elements is not None:
            return
        if type_ in (*NARROW_FLOATS, "int4", "uint4") and type_ != "float4_e1m2":
            self._elements = Elements(np.empty(shape, dtype_of(type_)), type_)
        elif type_ in np.sctypeDict:
            self._elements = Elements(np.empty(shape, type_), type_)
        else:
            rows = shape[:-1] if shape and shape[-1] * _bits_of(type_) % 8 == 0 else ()
            self._elements = Elements(np.empty((*rows, _bytes_of(type_, shape[len(rows) :])), np.uint8), "uint8")
        self.target = self._elements.array

    def place(self, memory: Allocations, initial: bytes = b"") -> Address:
        """`initial` is an element with which the operator wants it filled."""
        assert self._elements is not None
        is_output = self._is_unwritten or bool(initial)
        if isinstance(self.target, Buffer):
            return memory.of_buffer(self._what, self.target, is_output, initial)
        return memory.of_array(self._what, self._elements, is_output, initial, is_poisoned=self._is_poisoned)


_HALF_PAIRS = ("complex32", "float16")
