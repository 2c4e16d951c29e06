"""Looks at a DLPack tensor as a numpy array. numpy's own from_dlpack knows neither bfloat16 nor the 8-bit floats."""

from __future__ import annotations

import ctypes
import sys
from typing import Any

import numpy as np

from ._types import Array

_HOST_DEVICES = (1, 3, 11)  # plain memory, and that which CUDA or ROCm has pinned
_READ_ONLY = 1
_NUMPY_KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}
# By the type's code, and the bits of all its lanes.
_NARROW_FLOATS = {
    (4, 16): "bfloat16",
    (10, 8): "float8_e4m3fn",
    (12, 8): "float8_e5m2",
    (14, 8): "float8_e8m0fnu",
    (17, 8): "float4_e2m1fn_x2",
}


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _Versioned(ctypes.Structure):
    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


class _Loan:
    """Keeps the capsule, and so the tensor, for as long as an array looks at it."""

    def __init__(self, capsule: object, interface: dict[str, Any]) -> None:
        self._capsule = capsule
        self.__array_interface__ = interface


_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_pointer_of = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def view(tensor: Any) -> tuple[Array, str]:
    """The tensor's own memory, and its type's name. A type that numpy lacks is seen as unsigned integers."""
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(tensor, torch.Tensor):
        return _view(tensor)
    tensor = tensor.detach()
    name = str(tensor.dtype).rpartition(".")[2]
    if name.startswith(("float8", "float4")):  # torch has had these for longer than it has exported them
        return _view(tensor.view(torch.uint8))[0], name
    return _view(tensor)


def _view(source: Any) -> tuple[Array, str]:
    try:
        capsule = source.__dlpack__(max_version=(1, 0))
    except TypeError:
        capsule = source.__dlpack__()
    kind = _name_of(capsule)
    if kind == b"dltensor":
        tensor, read_only = _Tensor.from_address(_pointer_of(capsule, kind)), False
    else:
        managed = _Versioned.from_address(_pointer_of(capsule, kind))
        tensor, read_only = managed.tensor, bool(managed.flags & _READ_ONLY)
    if tensor.device_type not in _HOST_DEVICES:
        raise BufferError("it is not in the CPU's memory")

    size = tensor.bits * tensor.lanes // 8
    narrow = _NARROW_FLOATS.get((tensor.code, tensor.bits * tensor.lanes))
    if narrow is None and (tensor.code not in _NUMPY_KINDS or tensor.lanes != 1 or tensor.bits % 8 != 0):
        raise BufferError(f"the chip lacks its type, which has DLPack's code {tensor.code} and {tensor.bits} bits")
    dtype = np.dtype(f"{'u' if narrow else _NUMPY_KINDS[tensor.code]}{size}")
    shape = tuple(tensor.shape[: tensor.ndim])
    if 0 in shape:
        return np.empty(shape, dtype), narrow or dtype.name
    if not tensor.data:
        raise BufferError("it has no data")
    interface = {
        "version": 3,
        "data": (tensor.data + tensor.byte_offset, read_only),
        "typestr": dtype.str,
        "shape": shape,
        "strides": tuple(size * step for step in tensor.strides[: tensor.ndim]) if tensor.strides else None,
    }
    return np.asarray(_Loan(capsule, interface)), narrow or dtype.name
