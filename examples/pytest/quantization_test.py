"""The quantization kernels against reference math: PYTHONPATH=build/python pytest examples/pytest"""

import functools
from pathlib import Path

import davsim
import numpy as np
import pytest
import reference
from davsim.testing import assert_close

EXAMPLES = Path(__file__).parents[1]


@functools.cache
def kernels(name):
    return davsim.compile(EXAMPLES / f"{name}.asc", flags=["-O0"])  # compiles sooner, and gives the same cycles


def samples(rows, cols):
    """Rows of very different sizes, so that no two scales are alike. The last is all zeros."""
    random = np.random.default_rng(rows * cols)
    x = random.standard_normal((rows, cols)) * 2.0 ** random.integers(-6, 8, (rows, 1))
    x[-1] = 0
    return x.astype(np.float32)


@pytest.mark.parametrize(("rows", "cols"), [(3, 5), (40, 600)])
@pytest.mark.parametrize(("entry", "dtype", "offset"), [("int8_t", np.int8, 0), ("uint8_t", np.uint8, 128)])
def test_int8_quant(entry, dtype, offset, rows, cols):
    x = samples(rows, cols)
    scales = 150 / np.maximum(np.abs(x).max(axis=1), 1)  # too large, so that some elements are clamped
    offsets = np.full(rows, offset, np.float32)
    y = np.empty(x.shape, dtype)

    kernels("int8_quant")[f"int8_quant<{entry}>"][4](davsim.out(y), x, scales, offsets, rows, cols)

    assert_close(y, reference.per_row(x, scales, offsets, dtype))


def group_quant(entry, x, buffers=2):
    groups, group_size = x.shape
    y, scales = np.empty(x.shape, np.int8), np.empty(groups, np.float32)
    kernel = kernels("group_quant")[f"group_quant<{entry}>"]
    return kernel[2](davsim.out(y), davsim.out(scales), x, groups, group_size, buffers), y, scales


@pytest.mark.parametrize("group_size", [32, 128])
def test_group_quant_to_int8(group_size):
    x = samples(150, group_size).astype(np.float16)
    stretched, expected_scales = reference.per_group(x.astype(np.float32), 127)

    _, y, scales = group_quant("signed char", x)

    assert_close(scales, expected_scales)
    assert_close(y, np.rint(stretched).astype(np.int8))


def test_group_quant_to_e4m3():
    x = samples(150, 64).astype(np.float16)
    stretched, expected_scales = reference.per_group(x.astype(np.float32), reference.E4M3.largest)

    _, y, scales = group_quant("fp8_e4m3fn_t", x)

    assert_close(scales, expected_scales)
    assert_close(y, reference.E4M3.encode(stretched), dtype="e4m3")


def test_a_second_buffer_saves_cycles_and_changes_no_byte():
    x = samples(1024, 128).astype(np.float16)

    single, expected, _ = group_quant("signed char", x, buffers=1)
    double, y, _ = group_quant("signed char", x, buffers=2)

    assert_close(y, expected)
    assert double.cycles < single.cycles


@pytest.mark.parametrize(("rows", "cols"), [(2, 70), (20, 1024)])
@pytest.mark.parametrize(
    ("entry", "source", "element"),
    [
        pytest.param("float, (pto::QuantType)0", np.float32, reference.E4M3, id="fp32-mxfp8"),
        pytest.param("_Float16, (pto::QuantType)1", np.float16, reference.E2M1, id="fp16-mxfp4"),
    ],
)
def test_mx_quant(entry, source, element, rows, cols):
    x = samples(rows, cols).astype(source)
    expected_elements, expected_scales = reference.mx(x.astype(np.float32), element)
    elements, scales = np.empty_like(expected_elements), np.empty_like(expected_scales)

    kernel = kernels("mx_quant")[f"mx_quant<{entry}, (pto::QuantScaleAlg)0>"]
    kernel[3](davsim.out(elements), davsim.out(scales), x, rows, cols)

    assert_close(scales, expected_scales)
    assert_close(elements, expected_elements)
