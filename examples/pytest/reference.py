"""The examples' math in plain numpy, from the formats' definitions. It shares no code with davsim."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]
Codes = NDArray[np.uint16]

MX_GROUP = 32
E8M0_BIAS = 127
MATMUL_BLOCK = 128


@dataclass(frozen=True)
class FloatFormat:
    exponent_bits: int
    fraction_bits: int
    largest: float

    def encode(self, values: Floats) -> Bytes:
        return self.codes(values).astype(np.uint8)

    def codes(self, values: Floats) -> Codes:
        """A code for each value. It rounds to the nearest, with ties to even, and saturates."""
        least_exponent = 2 - 2 ** (self.exponent_bits - 1)
        size = np.minimum(np.abs(values.astype(np.float64)), self.largest)
        exponent = np.floor(np.log2(np.maximum(size, 2.0**least_exponent)))
        # With the hidden bit, which adds one to the exponent's field. So does a carry.
        steps = np.rint(size / 2 ** (exponent - self.fraction_bits))
        magnitude = (exponent - least_exponent) * 2**self.fraction_bits + steps
        return np.asarray(magnitude + np.signbit(values) * 2 ** (self.exponent_bits + self.fraction_bits), np.uint16)


BF16 = FloatFormat(8, 7, 255 * 2.0**120)
E4M3 = FloatFormat(4, 3, 448)
E2M1 = FloatFormat(2, 1, 6)


def per_row(x: Floats, scales: Floats, offsets: Floats, dtype: type[np.int8 | np.uint8]) -> NDArray[np.int8 | np.uint8]:
    limits = np.iinfo(dtype)
    return np.asarray(np.clip(np.rint(x * scales[:, None] + offsets[:, None]), limits.min, limits.max), dtype)


def per_group(x: Floats, largest: float) -> tuple[Floats, Floats]:
    """Stretches each row, which is a group, up to `largest`. Gives the values before rounding, and the scales."""
    scales = np.float32(largest) / np.maximum(np.abs(x).max(axis=1), np.float32(2**-24))
    return x * scales[:, None], scales


def mx(x: Floats, element: FloatFormat, rule: Literal["ocp", "nv"] = "ocp") -> tuple[Bytes, Bytes]:
    """The codes of the elements and of the scales.

    The rule is that of the OCP Microscaling specification, or else the least scale that does not clip.
    """
    rows, cols = x.shape
    groups = np.pad(x, [(0, 0), (0, -cols % MX_GROUP)]).reshape(rows, -1, MX_GROUP).astype(np.float64)
    largest = np.maximum(np.abs(groups).max(axis=2), 2.0**-E8M0_BIAS)
    if rule == "ocp":
        exponents = np.floor(np.log2(largest)) - np.floor(np.log2(element.largest))
    else:
        exponents = np.ceil(np.log2(largest / element.largest))
    exponents = np.maximum(exponents, -E8M0_BIAS)
    codes = element.encode(groups / 2 ** exponents[:, :, None]).reshape(rows, -1)[:, :cols]
    if element is E2M1:
        codes = np.asarray(codes[:, 0::2] | codes[:, 1::2] << 4, np.uint8)
    return codes, np.asarray(exponents + E8M0_BIAS, np.uint8)


def grouped_matmul(a: Floats, b: Floats, a_scales: Floats, b_scales: Floats, group_rows: list[int]) -> Codes:
    """The bf16 codes of the product. Each 128 terms are summed exactly, then scaled and added up in float32."""
    group_of_row = np.repeat(np.arange(len(b)), group_rows)
    block_of_col = np.arange(b.shape[1]) // MATMUL_BLOCK
    y = np.zeros((len(a), b.shape[1]), np.float32)
    for step in range(a_scales.shape[1]):
        terms = slice(step * MATMUL_BLOCK, (step + 1) * MATMUL_BLOCK)
        partial = np.einsum("mk,mnk->mn", a[:, terms].astype(np.float64), b[group_of_row, :, terms])
        y += partial.astype(np.float32) * (a_scales[:, step, None] * b_scales[group_of_row][:, block_of_col, step])
    return BF16.codes(y)
