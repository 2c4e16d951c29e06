"""Loads a kernel binary into a process that already has this system's C++ library, and launches its kernel."""

import ctypes

ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
binary = ctypes.CDLL("./add_one.so")
assert binary.main() == 0

Values = ctypes.c_float * 32
size = ctypes.c_size_t(ctypes.sizeof(Values))
values, x, y = Values(*range(32)), ctypes.c_void_p(), ctypes.c_void_p()
for buffer in (x, y):
    assert binary.aclrtMalloc(ctypes.byref(buffer), size, 0) == 0
assert binary.aclrtMemcpy(x, size, values, size, 1) == 0
arguments = (ctypes.c_void_p * 3)(*map(ctypes.addressof, (x, y, count := ctypes.c_uint32(32))))
binary.davsim_launcher_add_one(ctypes.c_int64(2), None, arguments)
assert binary.aclrtSynchronizeDevice() == 0
assert binary.aclrtMemcpy(values, size, y, size, 2) == 0
assert list(values) == list(range(1, count.value + 1))
