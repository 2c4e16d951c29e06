"""Compares arrays as cases do."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _chips
from ._arguments import number_of
from ._arrays import Elements
from ._errors import ArgumentError
from ._types import Bytes
from .formats import _codes_of, _elements, _numbers_of, _shape_of, _type, _values_of

__all__ = ["assert_close"]

_ORIGIN = "assert_close"


def assert_close(
    actual: object,
    expected: object,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    ulps: int | None = None,
    mismatches: Mapping[str, float] | None = None,
    dtype: Any = None,
    name: str | None = None,
) -> None:
    """Raises AssertionError, with an account of where the mismatches lie, unless the arrays agree.

    An element passes within `atol + rtol * abs(expected)`, or within `ulps` steps. With none of those the bits must be
    equal, except among NaNs. `mismatches`, such as {"share": 1e-5, "atol": 1}, lets a few miss. `expected` is first
    rounded to the type of `actual`. With `dtype`, integer arrays of its width hold its codes.
    """
    __tracebackhide__ = True  # for pytest
    start = f"{name}: " if name else ""
    got, wanted = _elements(actual, _ORIGIN), _elements(expected, _ORIGIN)
    if got.type == "float64" and dtype is None:
        got = _as_float32(got)
    type_name, bits = _type(got.type if dtype is None else dtype, _ORIGIN)

    def holds_codes(given: Elements) -> bool:
        is_wide_enough = given.array.itemsize == max(bits // 8, 1)
        return given.number_type == type_name or (dtype is not None and given.is_integer and is_wide_enough)

    if not holds_codes(got) and got.type != "bool":
        raise ArgumentError(f"{_ORIGIN}: 'actual' holds {got.type}, and so no codes of {type_name}")
    shape = _shape_of(got, bits)
    if holds_codes(wanted) and wanted.array.ndim > 0:
        wanted_shape, codes = _shape_of(wanted, bits), wanted.packed()
    else:
        if wanted.array.ndim == 0:
            wanted = Elements(np.broadcast_to(wanted.array, shape), wanted.type)
        wanted_shape, codes = _converted(wanted, type_name)
    if wanted_shape != shape:
        raise AssertionError(f"{start}the shape is {list(shape)}, and {list(wanted_shape)} is expected")

    parts = [got.packed(), codes]
    if type_name == "int4":  # which the comparison lacks
        parts = [Elements(_values_of(Elements(part, "uint8"), "int4", 4, _ORIGIN), "int8").raw() for part in parts]
        parts, type_name = [part[: int(np.prod(shape))] for part in parts], "int8"
    tolerance = _table({"rtol": rtol, "atol": atol, "ulps": ulps, "mismatches": mismatches})
    request = {"task": "compare", "origin": _ORIGIN, "type": type_name, "shape": shape or (1,), "tolerance": tolerance}
    verdict = _chips.ask(request, parts).header
    if not verdict["passes"]:
        raise AssertionError(start + verdict["text"].rstrip("\n"))


def _as_float32(given: Elements) -> Elements:
    with np.errstate(over="ignore"):
        narrow = given.array.astype(np.float32)
    if not np.array_equal(narrow, given.array, equal_nan=True):
        raise ArgumentError(f"{_ORIGIN}: 'actual' holds float64, which the chip lacks; convert it to float32")
    return Elements(narrow, "float32")


def _converted(wanted: Elements, type_name: str) -> tuple[tuple[int, ...], Bytes]:
    array = wanted.array
    if wanted.is_integer and "int" in type_name and type_name != "int4":  # a double would lose bits of these
        limits = np.iinfo(type_name)
        if array.size > 0 and not limits.min <= int(array.min()) <= int(array.max()) <= limits.max:
            raise ArgumentError(f"{_ORIGIN}: 'expected' has values outside the range of {type_name}")
        return array.shape, Elements(array.astype(type_name), type_name).raw()
    numbers = _numbers_of(wanted, _ORIGIN)
    return numbers.shape, _codes_of(numbers, type_name, _ORIGIN, strict=True)


def _table(given: Mapping[str, object]) -> dict[str, object]:
    """As tools/worker/values.h has it. The worker refuses what is no number."""

    def value_of(value: object) -> object:
        number = number_of(value)
        return _table(value) if isinstance(value, Mapping) else repr(value) if number is None else number

    return {"table": {key: value_of(value) for key, value in given.items() if value is not None}}
