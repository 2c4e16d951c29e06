// Constructors of the short vector types.
#pragma once

#include "device_types.h"

#define DAVSIM_MAKERS(name, T)                                                           \
    DAVSIM_INTRINSIC name##2 make_##name##2(T x, T y) { return name##2 {x, y}; }         \
    DAVSIM_INTRINSIC name##3 make_##name##3(T x, T y, T z) { return name##3 {x, y, z}; } \
    DAVSIM_INTRINSIC name##4 make_##name##4(T x, T y, T z, T w) { return name##4 {x, y, z, w}; }

DAVSIM_MAKERS(char, signed char)
DAVSIM_MAKERS(uchar, unsigned char)
DAVSIM_MAKERS(short, short)
DAVSIM_MAKERS(ushort, unsigned short)
DAVSIM_MAKERS(int, int)
DAVSIM_MAKERS(uint, unsigned)
DAVSIM_MAKERS(long, long)
DAVSIM_MAKERS(ulong, unsigned long)
DAVSIM_MAKERS(longlong, long long)
DAVSIM_MAKERS(ulonglong, unsigned long long)
DAVSIM_MAKERS(float, float)

#undef DAVSIM_MAKERS
