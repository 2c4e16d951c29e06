"""Compares an output with its golden, by the standards that the test kit documents."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._types import Array
from ..testing import assert_close
from . import BadRow, Unjudged
from .table import Slot

_WIDE_FLOATS = ("float16", "bfloat16", "float32")
_BYTE_FLOATS = ("float8_e4m3fn", "float8_e5m2", "hifloat8")
_PARTS = {"complex32": "float16", "complex64": "float32", "complex128": "float64"}
_MEAN_ERRORS = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 2**-13}
# rtol, atol, and the error that no element may exceed, unless it is within 32 steps.
_MIXED = {"float16": (2**-9, 2**-9, 0.1), "bfloat16": (2**-6, 2**-6, 1.0), "float32": (2**-10, 2**-16, 0.01)}
_STEPS = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 2**-23}
_STANDARDS = ("", "mix_tolerance", "stat_rel_err", "close", "cosine", "binary", "quant", "requant", "cross_check")
_SYNONYMS = {
    "isclose": "close", "binary_equal": "binary", "binarycomparestandard": "binary",
    "benchmarkcomparestandard": "mix_tolerance",
}  # fmt: skip


def standard_of(declared: Mapping[str, Any]) -> str:
    name = str(declared.get("standard", "")).lower()
    if name not in (*_STANDARDS, *_SYNONYMS):
        raise Unjudged(f"davsim does not know the standard '{declared['standard']}'")
    return _SYNONYMS.get(name, name)


def problem_with(actual: Array, golden: Array, slot: Slot, declared: Mapping[str, Any]) -> str | None:
    """`declared` is what the operator's Python says of the output's type."""
    type_ = _PARTS.get(slot.type, slot.type)
    if slot.type == "complex32" and golden.dtype.kind == "c":
        golden = np.stack([golden.real, golden.imag], axis=-1)
    if golden.size != actual.size:
        raise BadRow(f"the golden has the shape {list(golden.shape)}, and the row {list(slot.shape)}")
    if actual.size == 0:
        return None
    golden = _rounded(golden, actual.dtype).reshape(actual.shape)
    if actual.dtype.kind in "cb":
        parts = "uint8" if type_ == "bool" else type_
        actual, golden = (np.atleast_1d(np.ascontiguousarray(each)).view(parts) for each in (actual, golden))

    standard = standard_of(declared)
    rtol, share = (*slot.tolerance, None, None)[:2]
    if type_ == "float64":  # which only moves through the chip, so that assert_close lacks it
        errors, sizes = _errors(actual, golden)
        limits = 0 if standard == "binary" else _first(slot.atol, 1e-8) + _first(rtol, 0.0001) * sizes
        count = np.count_nonzero(errors > limits)
        return f"{count} of {errors.size} elements differ" if count > _first(share, 0) * errors.size else None
    if standard == "quant" and type_ in ("int4", "int8", "uint8"):
        return _beyond(actual, golden, declared.get("ptol", 0), atol=1)
    if type_ in _BYTE_FLOATS and standard != "binary":
        return _beyond(actual, golden, _first(share, 0.001), ulps=1)
    if type_ not in _WIDE_FLOATS:
        return _beyond(actual, golden, 0)
    usual = 0.0001 if type_ == "float32" else 0.001
    if rtol is not None or (slot.atol is not None and not standard):
        return _beyond(actual, golden, _first(share, usual), rtol=_first(rtol, usual), atol=_first(slot.atol, 1e-8))
    if standard == "binary":
        return _beyond(actual, golden, 0)
    if standard == "close":
        atol = declared.get("atol", _first(slot.atol, 1e-8))
        return _beyond(actual, golden, declared.get("ptol", usual), rtol=declared.get("rtol", usual), atol=atol)
    if standard == "cosine":
        return _by_cosine(actual, golden, declared.get("rtol", 0.01))
    if standard == "stat_rel_err":
        return _by_mean_error(actual, golden, declared.get("threshold", _MEAN_ERRORS[type_]))
    return _by_mixed_tolerance(actual, golden, type_, declared if standard == "mix_tolerance" else {})


def _first(given: float | None, default: float) -> float:
    return default if given is None else given


def _rounded(golden: Array, dtype: np.dtype[Any]) -> Array:
    if golden.dtype == dtype:
        return golden
    if "float" in dtype.name and dtype.itemsize == 1 and golden.dtype.name in ("uint8", "int8"):
        return golden.view(dtype)  # its codes
    # The types that numpy lacks convert to and from few others.
    is_plain = golden.dtype.type.__module__ == dtype.type.__module__ == "numpy"
    numbers = golden if is_plain else golden.astype(np.float32)
    rounded = numbers.astype(dtype)
    if "int" in dtype.name and not np.array_equal(rounded.astype(numbers.dtype), numbers):
        raise BadRow(f"the golden holds {golden.dtype}, with values that {dtype} lacks")
    return rounded


def _beyond(actual: Array, golden: Array, share: float, **limits: Any) -> str | None:
    try:
        assert_close(actual, golden, mismatches={"share": share} if share else None, **limits)
    except AssertionError as error:
        return str(error)
    return None


def _errors(actual: Array, golden: Array) -> tuple[Array, Array]:
    """With the golden's magnitudes. An infinity or a NaN has no error if it is matched, or else an infinite one."""
    got, wanted = actual.astype(np.float64), golden.astype(np.float64)
    agree = (got == wanted) | (np.isnan(got) & np.isnan(wanted))
    errors = np.where(agree, 0, np.nan_to_num(np.abs(got - wanted), nan=np.inf, posinf=np.inf))
    return errors, np.where(np.isfinite(wanted), np.abs(wanted), 0)


def _by_cosine(actual: Array, golden: Array, rtol: float) -> str | None:
    got, wanted = actual.astype(np.float64).ravel(), golden.astype(np.float64).ravel()
    cosine = got @ wanted / (np.linalg.norm(got) * np.linalg.norm(wanted))
    if np.array_equal(got, wanted, equal_nan=True) or 1 - cosine <= rtol:
        return None
    return f"the cosine similarity is {cosine:.4g}, and must be at least {1 - rtol:.4g}"


def _by_mean_error(actual: Array, golden: Array, threshold: float) -> str | None:
    errors, sizes = _errors(actual, golden)
    relative = errors / (sizes + 1e-7)
    if relative.mean() < threshold and relative.max() < 10 * threshold:
        return None
    return (
        f"the relative error has a mean of {relative.mean():.3g} and a maximum of {relative.max():.3g}, "
        f"which must be below {threshold:.3g} and {10 * threshold:.3g}"
    )


def _by_mixed_tolerance(actual: Array, golden: Array, type_: str, declared: Mapping[str, Any]) -> str | None:
    rtol, atol, limit = map(declared.get, ("rtol", "atol", "max_abs_error_limit"), _MIXED[type_])
    errors, sizes = _errors(actual, golden)
    outliers = errors > np.maximum(limit, 32 * _STEPS[type_] * 2 ** np.floor(np.log2(sizes)))
    if outliers.any():
        return f"{outliers.sum()} of {errors.size} elements are off by more than {limit}, up to {errors.max():.3g}"
    return _beyond(actual, golden, 1 - declared.get("required_matched_ratio", 0.99), rtol=rtol, atol=atol)
