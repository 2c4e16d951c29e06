"""Makes the arrays of a row."""

from __future__ import annotations

import importlib
import math
from typing import Any

import numpy as np

from .._types import Array
from . import BadRow, Unjudged
from .table import Slot

# Where goldens expect each type from, by the name that rows give it, and what will do in its place.
_HOMES = {
    "bfloat16": ["ml_dtypes.bfloat16"],
    "float8_e4m3fn": ["ml_dtypes.float8_e4m3fn"],
    "float8_e5m2": ["ml_dtypes.float8_e5m2"],
    "int4": ["ml_dtypes.int4"],
    "float8_e8m0": ["en_dtypes.float8_e8m0", "ml_dtypes.float8_e8m0fnu"],
    "float4_e2m1": ["en_dtypes.float4_e2m1", "ml_dtypes.float4_e2m1fn"],
    "float4_e1m2": ["en_dtypes.float4_e1m2"],
    "hifloat8": ["en_dtypes.hifloat8"],
}
_GREATEST = {
    "bfloat16": 3.3895e38, "float8_e4m3fn": 448, "float8_e5m2": 57344, "hifloat8": 32768, "float8_e8m0": 2.0**127,
    "float4_e2m1": 6, "float4_e1m2": 1.75,
}  # fmt: skip
_DEFAULT_RANGE = (-2, 2)
_DEFAULT_SCALES = (2**-3, 2**7)
_SHARE_OF_LISTED = 0.25


def dtype_of(name: str) -> np.dtype[Any]:
    for home in _HOMES.get(name, ()):
        module, _, member = home.partition(".")
        try:
            return np.dtype(getattr(importlib.import_module(module), member))
        except (ImportError, AttributeError):
            continue
    if name in _HOMES:
        raise Unjudged(f"an array of {name} needs {_HOMES[name][-1]}")
    try:
        return np.dtype({"complex32": "float16", "uint1": "uint8"}.get(name, name))
    except TypeError:
        raise BadRow(f"'{name}' is no type") from None


def held_shape(slot: Slot) -> tuple[int, ...]:
    """An array holds complex32 as pairs of float16, and uint1 as bytes of eight."""
    if slot.type == "uint1":
        return ((math.prod(slot.shape) + 7) // 8,)
    return (*slot.shape, 2) if slot.type == "complex32" else slot.shape


def given_array(slot: Slot, values: object, name: str) -> Array:
    """For an input whose values are among the row's attributes."""
    try:
        array = np.array(values).astype(dtype_of(slot.type))
        if array.size == math.prod(slot.shape):
            return array.reshape(slot.shape)
        return np.broadcast_to(array, slot.shape).copy()
    except (TypeError, ValueError) as error:
        raise BadRow(f"the values of '{name}' do not fit its shape and type: {error}") from None


def ones(slot: Slot) -> Array:
    """How the kit starts an output. Goldens expect them wherever a kernel writes nothing."""
    return np.full(held_shape(slot), _converted(np.ones(()), slot.type))


def random_array(slot: Slot, random: np.random.Generator) -> Array:
    dtype = dtype_of(slot.type)
    if slot.type == "uint1":
        return np.packbits(_numbers("bool", slot.range, math.prod(slot.shape), random).astype(bool))
    if dtype.kind == "c":
        parts = np.dtype(f"f{dtype.itemsize // 2}")
        pairs = _numbers(parts.name, slot.range, 2 * math.prod(slot.shape), random).astype(parts)
        return pairs.view(dtype).reshape(slot.shape)
    is_padded = slot.format != slot.origin_format and math.prod(slot.shape) != math.prod(slot.origin_shape)
    shape = slot.origin_shape if is_padded else held_shape(slot)
    numbers = _numbers("float16" if slot.type == "complex32" else slot.type, slot.range, math.prod(shape), random)
    return _converted(_stored(numbers.reshape(shape), slot) if is_padded else numbers.reshape(shape), slot.type)


def _converted(numbers: Array, type_: str) -> Array:
    if type_ in _HOMES:  # these convert from few types
        numbers = numbers.astype(np.int8 if type_ == "int4" else np.float32)
    return numbers.astype(dtype_of(type_))


def _numbers(type_: str, limits: tuple[Any, ...], count: int, random: np.random.Generator) -> Array:
    """Uniform in the range. Its ends, and the values that the row lists after them, are strewn in."""
    ends = [default if end is None else end for end, default in zip((*limits, None, None), _DEFAULT_RANGE)]
    listed = [*ends, *(value for value in limits[2:] if value is not None)]
    numbers: Array
    if "float" not in type_:
        least, most = (0, 1) if type_ == "bool" else (-8, 7) if type_ == "int4" else _limits_of(type_)
        listed = [0 if math.isnan(value) else int(min(max(value, least), most)) for value in listed]
        wide = np.uint64 if type_ == "uint64" else np.int64
        numbers = random.integers(min(listed[:2]), max(listed[:2]), count, wide, endpoint=True)
    elif type_ == "float8_e8m0":  # which has no zero and no sign
        low = ends[0] if 0 < ends[0] < math.inf else _DEFAULT_SCALES[0]
        return random.uniform(low, ends[1] if low <= ends[1] < math.inf else max(low, _DEFAULT_SCALES[1]), count)
    elif ends[0] == ends[1] or all(map(math.isnan, ends)):
        numbers = np.full(count, ends[0], np.float64)
    else:
        greatest = _GREATEST.get(type_) or min(float(np.finfo(type_).max), 1e307)
        low, high = sorted(float(np.clip(np.nan_to_num(float(end)), -greatest, greatest)) for end in ends)
        numbers = random.uniform(low, high, count)
        if low < 0 < high and max(-low, high) >= 0.99 * greatest:  # the whole type, so every magnitude
            numbers = numbers / greatest * 10.0 ** random.choice(_decades_of(greatest), count)
    each = max(int(count * _SHARE_OF_LISTED) // len(listed), 1)
    places = random.choice(count, min(each * len(listed), count), replace=False, shuffle=True)
    numbers[places] = np.repeat(np.array(listed[::-1], numbers.dtype), each)[: places.size]
    return numbers


def _decades_of(greatest: float) -> range:
    """Those of a float type, which leave subnormals as rare as in the kit's data: some goldens flush them."""
    least_normal, top = 4 / greatest, math.floor(math.log10(greatest))
    return range(min(math.ceil(math.log10(least_normal)) + 1, top), top + 1)


def _limits_of(type_: str) -> tuple[int, int]:
    if np.dtype(type_).kind not in "iu":
        raise Unjudged(f"davsim cannot make inputs of {type_}")
    return int(np.iinfo(type_).min), int(np.iinfo(type_).max)


def _stored(array: Array, slot: Slot) -> Array:
    """In a format of blocks, whose padding is zero."""
    try:
        if slot.format.startswith("FRACTAL_NZ"):
            *batch, n1, m1, m0, n0 = slot.shape
            blocks = _padded(array, (*batch, m1 * m0, n1 * n0)).reshape(*batch, m1, m0, n1, n0)
            return np.ascontiguousarray(np.moveaxis(blocks, -2, -4))
        if slot.format in ("NC1HWC0", "NDC1HWC0"):
            *outer, c1, height, width, c0 = slot.shape
            axes = [slot.origin_format.index(axis) for axis in slot.format.replace("C1", "C").removesuffix("C0")]
            blocks = _padded(array.transpose(axes), (*outer, c1 * c0, height, width))
            return np.ascontiguousarray(np.moveaxis(blocks.reshape(*outer, c1, c0, height, width), -3, -1))
    except ValueError:
        raise BadRow(f"{list(slot.shape)} is not the {slot.format} shape of {list(slot.origin_shape)}") from None
    raise Unjudged(f"davsim cannot make a padded input in the format {slot.format}")


def _padded(array: Array, shape: tuple[int, ...]) -> Array:
    return np.pad(array, [(0, wanted - extent) for wanted, extent in zip(shape, array.shape)])
