import davsim
import numpy as np
import pytest
from davsim.formats import decode, encode
from davsim.testing import assert_close


@pytest.mark.parametrize(
    ("name", "values", "codes"),
    [
        ("hifloat8", [0, 1, -1.5, 32768, np.inf], [0x00, 0x08, 0x8C, 0x6E, 0x6F]),
        ("e1m2", [[0.25, -1.75], [1, 0]], [[0xF1], [0x04]]),
        ("float4_e2m1fn", [0.5, 6, -1, 0], [0x71, 0x0A]),
        ("int4", [-8, 7, -1, 0], [0x78, 0x0F]),
        ("bfloat16", [1, -2], [0x3F80, 0xC000]),
    ],
)
def test_codes(name, values, codes):
    assert encode(values, name).tolist() == codes
    assert decode(codes, name).tolist() == values


@pytest.mark.parametrize("name", ["bfloat16", "float8_e4m3fn", "float8_e5m2", "float4_e2m1fn"])
def test_rounding_agrees_with_ml_dtypes(name):
    dtype = getattr(pytest.importorskip("ml_dtypes"), name)
    values = np.linspace(-6, 6, 1537, dtype=np.float32)[1:]
    assert decode(encode(values, dtype), name).tolist() == values.astype(dtype).astype(np.float32).tolist()


def test_formats_refuse():
    with pytest.raises(davsim.InputError, match="'fp7' is no type"):
        encode([1], "fp7")
    with pytest.raises(davsim.ArgumentError, match="rows of 3"):
        encode(np.zeros((2, 3)), "int4")
    with pytest.raises(davsim.ArgumentError, match="from 0 to 255"):
        decode([256], "hifloat8")


def test_mismatches_are_placed():
    expected = np.ones((16, 64), np.float16)
    got = expected.copy()
    got[:, 56:] = 0
    with pytest.raises(AssertionError, match="^y: 128 of 1024 elements differ: all in the last 8 columns of each row"):
        assert_close(got, expected, name="y")


@pytest.mark.parametrize(
    ("got", "expected", "passes", "fails"),
    [
        (np.float32([1.001]), [1], {"rtol": 2e-3}, {"rtol": 5e-4}),
        (np.float32([-0.0]), 0, {"atol": 0}, {}),
        (np.float16([1 + 2**-9, np.nan]), np.float64([1.0001, np.nan]), {"ulps": 2}, {"ulps": 1}),
        (np.int8([1] + [0] * 99), 0, {"mismatches": {"share": 0.01, "atol": 1}}, {"mismatches": {"share": 0.009}}),
        (np.uint64([2**60 + 1]), [2**60], {"atol": 1}, {}),
        (np.uint8([0x09]), [1], {"dtype": "hifloat8", "ulps": 1}, {"dtype": "hifloat8"}),
        (np.uint8([0x0F]), [0, 0], {"dtype": "int4", "atol": 1}, {"dtype": "int4"}),
    ],
)
def test_tolerances(got, expected, passes, fails):
    assert_close(got, expected, **passes)
    with pytest.raises(AssertionError, match="1 of .* elements differ"):
        assert_close(got, expected, **fails)


def test_nothing_passes_by_being_converted():
    with pytest.raises(AssertionError, match=r"shape is \[2\], and \[1, 2\]"):
        assert_close(np.int8([1, 1]), [[1, 1]])
    for got, expected in [(np.int8([1]), [1.4]), (np.int8([0]), [256]), (np.float16([np.inf]), [1e6]), ([0.1], [0.1])]:
        with pytest.raises(davsim.Error):
            assert_close(got, expected)
