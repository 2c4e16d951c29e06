"""Converts between numbers and the codes of the chip's narrow types, with the simulator's own arithmetic.

A type is named as in a case: "hifloat8", "float4_e1m2", "float4_e2m1fn", "float8_e4m3fn", "float8_e5m2",
"float8_e8m0fnu", "bfloat16" or "float16", or it is "int4".
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from . import _chips
from ._arrays import NARROW_FLOATS, Elements, elements_of, name_of, pack, unpack
from ._errors import ArgumentError
from ._memory import Buffer
from ._types import Array, Bytes

__all__ = ["decode", "encode"]


def encode(values: object, dtype: Any) -> Array:
    """The codes of the nearest values, as unsigned integers. 4-bit ones are packed along the last axis."""
    origin = "davsim.formats.encode"
    name, bits = _narrow_type(dtype, origin)
    numbers = _numbers_of(_elements(values, origin), origin)
    if bits == 4 and numbers.ndim > 1 and numbers.shape[-1] % 2 != 0:
        raise ArgumentError(f"{origin}: rows of {numbers.shape[-1]} elements of {name} do not end on a byte")
    codes = _codes_of(numbers, name, origin, strict=False)
    if bits != 4:
        return codes.view(f"u{bits // 8}").reshape(numbers.shape)
    return codes.reshape(*numbers.shape[:-1], (numbers.shape[-1] + 1) // 2) if numbers.ndim > 0 else codes


def decode(codes: object, dtype: Any) -> Array:
    """The codes' values as float32, or for int4 as int8. A byte of a 4-bit type gives two, its low half first."""
    origin = "davsim.formats.decode"
    name, bits = _narrow_type(dtype, origin)
    width = max(bits // 8, 1)
    given = _elements(codes, origin)
    if given.is_integer and given.array.itemsize != width:
        if given.array.size > 0 and not 0 <= given.array.min() <= given.array.max() < 256**width:
            raise ArgumentError(f"{origin}: the codes of {name} are from 0 to {256**width - 1}")
        given = Elements(given.array.astype(f"u{width}"), f"uint{8 * width}")
    if not given.is_integer and given.number_type != name:
        raise ArgumentError(f"{origin} takes integer codes, not {given.type}")
    return _values_of(given, name, bits, origin)


@functools.cache
def _named(name: str, origin: str) -> tuple[str, int]:
    if name == "int4":
        return name, 4
    found = _chips.ask({"task": "type", "origin": origin, "type": name}).header
    return found["name"], found["bits"]


def _type(dtype: Any, origin: str) -> tuple[str, int]:
    """Its own name, and its bits."""
    return _named(name_of(dtype), origin)


def _narrow_type(dtype: Any, origin: str) -> tuple[str, int]:
    name, bits = _type(dtype, origin)
    if name not in (*NARROW_FLOATS, "float16", "int4"):
        raise ArgumentError(f"{origin}: numpy itself converts to and from {name}")
    return name, bits


def _elements(value: object, origin: str) -> Elements:
    if isinstance(value, Buffer):
        return value._read_back(stacklevel=4)
    found = elements_of(value, origin) or elements_of(np.asarray(value), origin)
    assert found is not None
    return found.native()


def _shape_of(given: Elements, bits: int) -> tuple[int, ...]:
    """In numbers, of which a byte may hold two."""
    shape = tuple(given.array.shape)
    if bits != 4 or given.is_spread:
        return shape
    return (*shape[:-1], 2 * shape[-1]) if shape else (2,)


def _numbers_of(given: Elements, origin: str) -> Array:
    """As doubles."""
    if given.type != given.array.dtype.name:
        return _values_of(given, *_type(given.type, origin), origin).astype(np.float64)
    if given.array.dtype.kind == "c" or given.array.dtype.names:
        raise ArgumentError(f"{origin} takes real numbers, not {given.array.dtype}")
    return given.array.astype(np.float64)


def _codes_of(numbers: Array, name: str, origin: str, *, strict: bool) -> Bytes:
    """If `strict`, a number outside the type's range is refused, as is a fraction for an integer."""
    if name == "int4":
        nearest = np.clip(np.rint(np.nan_to_num(numbers)), -8, 7)
        if strict and not np.array_equal(nearest, numbers):
            raise ArgumentError(f"{origin}: 'expected' must be whole numbers from -8 to 7")
        return pack(nearest.astype(np.int8).reshape(-1).view(np.uint8))
    request = {"task": "encode", "origin": origin, "type": name, "strict": strict}
    return _chips.ask(request, [Elements(numbers, "float64").raw()]).parts[0]


def _values_of(given: Elements, name: str, bits: int, origin: str) -> Array:
    shape = _shape_of(given, bits)
    count = int(np.prod(shape))
    if name == "int4":
        return ((unpack(given.packed(), count) << np.uint8(4)).view(np.int8) >> np.int8(4)).reshape(shape)
    reply = _chips.ask({"task": "decode", "origin": origin, "type": name, "count": count}, [given.packed()])
    return reply.parts[0].view(np.float32).reshape(shape)
