"""Arrays of any library, as numpy sees them."""

from __future__ import annotations

import ctypes
import importlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _dlpack
from ._errors import ArgumentError
from ._types import Array, Bytes

# The chip's floats that numpy lacks, with the bytes that one code, or a packed pair, takes.
NARROW_FLOATS = {
    "bfloat16": 2,
    "float8_e4m3fn": 1,
    "float8_e5m2": 1,
    "float8_e8m0fnu": 1,
    "hifloat8": 1,
    "float4_e2m1fn": 1,
    "float4_e1m2": 1,
}
# ml_dtypes gives each of their elements a byte, and the chip half of one.
_SPREAD = ("float4_e2m1fn", "int4", "uint4")
# The vendor's en_dtypes has names of its own.
_ALIASES = {"float4_e2m1": "float4_e2m1fn", "float8_e8m0": "float8_e8m0fnu"}


@dataclass(frozen=True)
class Elements:
    array: Array  # the user's own memory; a type that numpy lacks may be held as unsigned integers
    type: str  # as numpy, ml_dtypes or torch names it

    @property
    def is_spread(self) -> bool:
        return self.type in _SPREAD or self.array.dtype.name == "float4_e1m2"  # of en_dtypes

    @property
    def is_integer(self) -> bool:
        return self.array.dtype.kind in "iub" and self.type == self.array.dtype.name and not self.is_spread

    @property
    def number_type(self) -> str:
        """That of one number, where an element is a packed pair."""
        return self.type.removesuffix("_x2")

    @property
    def device_bytes(self) -> int:
        return (self.array.size + 1) // 2 if self.is_spread else self.array.nbytes

    def raw(self) -> Bytes:
        """The array's bytes in row-major order, which are its own if it is contiguous."""
        return np.ascontiguousarray(self.array).reshape(-1).view(np.uint8)

    def packed(self) -> Bytes:
        """The same as the device holds them."""
        return pack(self.raw()) if self.is_spread else self.raw()

    def native(self) -> Elements:
        dtype = self.array.dtype
        return self if dtype.isnative else Elements(self.array.astype(dtype.newbyteorder("=")), self.type)


def elements_of(value: object, what: str) -> Elements | None:
    """None if `value` is no array. `what` starts a message about it."""
    if isinstance(value, np.ndarray):
        if value.dtype.hasobject or value.dtype.kind in "SUMmT":
            raise ArgumentError(f"{what}: the array holds {value.dtype}, and not numbers")
        return Elements(np.asarray(value), name_of(value.dtype))
    if isinstance(value, (bytes, bytearray, ctypes.Structure)):
        return Elements(np.asarray(memoryview(value).cast("B")), "uint8")
    if isinstance(value, (memoryview, ctypes.Array)):
        return elements_of(np.asarray(value), what)
    if not hasattr(value, "__dlpack__"):
        return None
    try:
        return Elements(*_dlpack.view(value))
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise ArgumentError(f"{what}: cannot take the tensor: {error}") from None


def name_of(dtype: Any) -> str:
    """Of a type of numpy, ml_dtypes, en_dtypes or torch, or of a name."""
    name = np.dtype(dtype).name if isinstance(dtype, (type, np.dtype)) else str(dtype)
    name = name.removeprefix("torch.").removesuffix("_x2")
    return _ALIASES.get(name, name)


def dtype_of(name: str) -> np.dtype[Any]:
    """The type itself if ml_dtypes is there and has it, and otherwise the unsigned integers that hold its codes."""
    try:
        return np.dtype(getattr(importlib.import_module("ml_dtypes"), name))
    except (ImportError, AttributeError):
        return np.dtype(f"u{NARROW_FLOATS.get(name, 1)}")


def pack(nibbles: Bytes) -> Bytes:
    """Two to a byte, the first in its low half."""
    packed = nibbles[::2] & np.uint8(0xF)
    packed[: nibbles.size // 2] |= nibbles[1::2] << np.uint8(4)
    return packed


def unpack(packed: Bytes, count: int) -> Bytes:
    nibbles = np.empty(2 * packed.size, np.uint8)
    nibbles[::2] = packed & np.uint8(0xF)
    nibbles[1::2] = packed >> np.uint8(4)
    return nibbles[:count]
