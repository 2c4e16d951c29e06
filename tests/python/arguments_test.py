import collections
import dataclasses
import struct

import davsim
import numpy as np
import pytest


@dataclasses.dataclass
class Side:
    sign: int
    size: int


def tiling(**changes):
    return {"on": True, "sides": [Side(0, 0), Side(-3, 0xF << 60)], "scale": 2.5, "extra": np.int32([7, 8]), **changes}


class Exported:
    """A tensor that is known only through DLPack."""

    def __init__(self, array):
        if not hasattr(array, "__dlpack__"):
            pytest.skip("this numpy is too old to export a tensor")
        self.__dlpack__ = array.__dlpack__


def read_only(array):
    view = array.view()
    view.flags.writeable = False
    return view


def test_arrays_are_updated_in_place(kernels, x, y):
    kernels.add_one[2](read_only(x), n=np.int64(256), y=Exported(y))
    assert y.tolist() == list(range(1, 257))


@pytest.mark.parametrize("side", [Side(-1, 5), collections.namedtuple("Side", "sign size")(-1, 5)])
@pytest.mark.parametrize("fields", [davsim.fields(np.uint8(1), np.uint32([0, 40])), struct.pack("B2I", 1, 0, 40)])
def test_structs(kernels, side, fields):
    y = np.zeros(6, np.int64)
    kernels.unpack[1](y, tiling(), side, fields)
    assert y.tolist() == [-3, 15, 10, 8, -5, 41]
    kernels.unpack[1](y, config=tiling(extra=None), side=side, bytes=fields)
    assert y[3] == -1


@pytest.mark.parametrize(
    ("change", "text"),
    [
        (lambda x, y: (x.astype(np.float64), y, 1), "'x' of add_one is __gm__ float.*holds float64"),
        (lambda x, y: (x, y.view(np.int32), 1), "'y'.*holds int32"),
        (lambda x, y: (x.tolist(), y, 1), "'x'.*not list"),
        (lambda x, y: (x[::2], y, 1), "'x'.*not contiguous"),
        (lambda x, y: (Exported(x.reshape(16, 16).T), y, 1), "'x'.*not contiguous"),
        (lambda x, y: (x.astype(">f4"), y, 1), "'x'.*big-endian"),
        (lambda x, y: (x, davsim.out(read_only(y)), 1), "'y'.*read-only"),
        (lambda x, y: (x, read_only(y), 1), "'y'.*has changed it.*read-only"),
        (lambda x, y: (x, davsim.workspace(1 << 50), 1), "'y'.*GM has only"),
        (lambda x, y: (x, y, -1), "'n' must be a whole number from 0 to 4294967295, not -1"),
        (lambda x, y: (x, y, 1 << 70), "'n' must be a whole number"),
        (lambda x, y: (x, y, 1.5), "'n' must be a whole number"),
        (lambda x, y: (x, y, "1"), "'n'.*takes a number, not str"),
        (lambda x, y: (x, y, x), "'n'.*takes a number, not ndarray"),
        (lambda x, y: (x, y), "lacks 'n'"),
        (lambda x, y: (x, y, 1, 2), "takes 3 arguments, and was given 4"),
    ],
)
def test_a_wrong_argument_is_named(kernels, x, y, change, text):
    with pytest.raises(davsim.ArgumentError, match=text):
        kernels.add_one[1](*change(x, y))
    assert not y.any()


@pytest.mark.parametrize(
    ("config", "text"),
    [
        (tiling(scael=1), "'config'.*did you mean 'scale'"),
        ({"on": True}, "'config' lacks its member 'sides'"),
        (tiling(sides=[Side(200, 0)]), r"'config.sides\[0\].sign' must be a whole number from -128 to 127"),
        (tiling(sides=[Side(0, 1 << 64)]), r"'config.sides\[0\].size' must be a whole number below 2\^64"),
        (tiling(scale=1e39), "'config.scale' must be a float32"),
        (tiling(extra=np.float32([1])), "'config.extra'.*holds float32"),
        (3, "'config'.*a dict or a dataclass, not int"),
    ],
)
def test_a_wrong_member_is_named(kernels, config, text):
    with pytest.raises(davsim.ArgumentError, match=text):
        kernels.unpack[1](np.zeros(6, np.int64), config, Side(1, 1), bytes(12))


@pytest.mark.parametrize("blocks", [0, 1 << 40, 1.0, (1, 2)])
def test_wrong_blocks(kernels, x, y, blocks):
    with pytest.raises(davsim.ArgumentError, match="'blocks'"):
        kernels.add_one[blocks](x, y, 1)


def test_arrays_that_overlap_do_so_on_the_device(kernels, y):
    kernels.add_one[1](read_only(y), davsim.out(y), 256)
    assert (y == 1).all()
    kernels.add_one[1](y[:4], y[1:5], 4)
    assert y[:6].tolist() == [1, 2, 3, 4, 5, 1]


def test_an_output_starts_unwritten(kernels, x, y):
    with pytest.warns(davsim.FindingWarning, match="nothing has written 512 of them"):
        kernels.add_one[1](x, davsim.out(y), 128)
    assert y[127] == 128 and np.isnan(y[128:]).all()
    for unwritten in (davsim.out(x), davsim.workspace(1024), davsim.empty(256, np.float32)):
        with pytest.raises(davsim.FindingError, match="uninitialized"):
            kernels.add_one[1](unwritten, y, 1)
    kernels.add_one[1](davsim.workspace(4, fill=0), y, 1)
    assert y[0] == 1


def test_a_buffer_keeps_what_is_written_across_options(kernels, x, y):
    source, half = davsim.to_device(x), davsim.empty(256, np.float32)
    x[:] = 0
    assert not kernels.add_one[1](source, half, 128, checks="off").findings
    kernels.add_one[1](half, y, 128, config="camodel")
    assert y[:128].tolist() == list(range(2, 130))
    with pytest.raises(davsim.FindingError, match="offset 512"):
        kernels.add_one[1](half, y, 129)


def test_reading_back_a_partial_buffer_warns(kernels, x):
    half = davsim.empty((2, 128), np.float32)
    assert not kernels.add_one[1](x, half, 128).findings
    with pytest.warns(davsim.FindingWarning, match="nothing has written 512 of them"):
        assert half.numpy()[0, 5] == 6


def test_types_that_numpy_lacks(kernels):
    ml_dtypes = pytest.importorskip("ml_dtypes")
    values, result = np.array([1, -2, 0.5, 6], ml_dtypes.bfloat16), np.zeros(4, np.uint16)
    kernels["copy<bfloat16_t>"][1](values, result)
    assert result.tolist() == [0x3F80, 0xC000, 0x3F00, 0x40C0]
    with pytest.raises(davsim.ArgumentError, match="'from'.*holds bfloat16"):
        kernels["copy<half>"][1](values, result)

    packed, spread = np.zeros(2, np.uint8), np.zeros(4, ml_dtypes.int4)
    kernels["copy<uint8_t>"][1](values.astype(ml_dtypes.float4_e2m1fn), packed)
    assert packed.tolist() == [0xC2, 0x71]
    kernels["copy<uint8_t>"][1](packed, spread)
    assert spread.astype(int).tolist() == [2, -4, 1, 7]


def test_torch(kernels):
    torch = pytest.importorskip("torch")
    values = torch.tensor([9, 1, -2, 0.5, 6], dtype=torch.bfloat16, requires_grad=True)[1:]
    result, small = torch.zeros(4, dtype=torch.bfloat16), torch.zeros(2, dtype=torch.float8_e4m3fn)
    kernels["copy<bfloat16_t>"][1](values, davsim.out(result))
    assert result.tolist() == [1, -2, 0.5, 6]
    kernels["copy<uint8_t>"][1](torch.tensor([1.5, 448]).to(small.dtype), small)
    davsim.testing.assert_close(small, [1.5, 448])
