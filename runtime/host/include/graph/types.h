// The graph engine's names for data types and formats, which host code uses.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/ge_error_codes.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
inline const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};
inline const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};

enum DataType {
    DT_FLOAT = 0,
    DT_FLOAT16,
    DT_INT8,
    DT_INT32,
    DT_UINT8,
    DT_INT16 = 6,
    DT_UINT16,
    DT_UINT32,
    DT_INT64,
    DT_UINT64,
    DT_DOUBLE,
    DT_BOOL,
    DT_STRING,
    DT_DUAL_SUB_INT8,
    DT_DUAL_SUB_UINT8,
    DT_COMPLEX64,
    DT_COMPLEX128,
    DT_QINT8,
    DT_QINT16,
    DT_QINT32,
    DT_QUINT8,
    DT_QUINT16,
    DT_RESOURCE,
    DT_STRING_REF,
    DT_DUAL,
    DT_VARIANT,
    DT_BF16,
    DT_UNDEFINED,
    DT_INT4,
    DT_UINT1,
    DT_INT2,
    DT_UINT2,
    DT_COMPLEX32,
    DT_HIFLOAT8,
    DT_FLOAT8_E5M2,
    DT_FLOAT8_E4M3FN,
    DT_FLOAT8_E8M0,
    DT_FLOAT6_E3M2,
    DT_FLOAT6_E2M3,
    DT_FLOAT4_E2M1,
    DT_FLOAT4_E1M2,
    DT_MAX,
};

constexpr int32_t kDataTypeSizeBitOffset = 1000;

// In bytes. A type of less than a byte gives kDataTypeSizeBitOffset plus its bits, and one that is no number gives -1.
constexpr int GetSizeByDataType(DataType type) {
    switch (type) {
        case DT_UINT1: return kDataTypeSizeBitOffset + 1;
        case DT_INT2:
        case DT_UINT2: return kDataTypeSizeBitOffset + 2;
        case DT_INT4:
        case DT_FLOAT4_E2M1:
        case DT_FLOAT4_E1M2: return kDataTypeSizeBitOffset + 4;
        case DT_FLOAT6_E3M2:
        case DT_FLOAT6_E2M3: return kDataTypeSizeBitOffset + 6;
        case DT_BOOL:
        case DT_INT8:
        case DT_UINT8:
        case DT_QINT8:
        case DT_QUINT8:
        case DT_DUAL_SUB_INT8:
        case DT_DUAL_SUB_UINT8:
        case DT_HIFLOAT8:
        case DT_FLOAT8_E5M2:
        case DT_FLOAT8_E4M3FN:
        case DT_FLOAT8_E8M0: return 1;
        case DT_FLOAT16:
        case DT_BF16:
        case DT_INT16:
        case DT_UINT16:
        case DT_QINT16:
        case DT_QUINT16: return 2;
        case DT_FLOAT:
        case DT_INT32:
        case DT_UINT32:
        case DT_QINT32:
        case DT_COMPLEX32: return 4;
        case DT_DOUBLE:
        case DT_INT64:
        case DT_UINT64:
        case DT_COMPLEX64: return 8;
        case DT_COMPLEX128: return 16;
        default: return -1;
    }
}

// Of `count` elements, rounded up, or -1 as above.
constexpr int64_t GetSizeInBytes(int64_t count, DataType type) {
    const int size = GetSizeByDataType(type);
    if (size < 0 || count < 0) return -1;
    return size < kDataTypeSizeBitOffset ? count * size : (count * (size - kDataTypeSizeBitOffset) + 7) / 8;
}

enum Format {
#define DAVSIM_FORMAT(name) FORMAT_##name,
#include "graph/formats.inc"
#undef DAVSIM_FORMAT
    FORMAT_END,
    FORMAT_MAX = 0xFF,
};

// A format's number may hold a count of groups above its low byte, and above that the code of a fractal's width.
constexpr int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }
constexpr int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xFFFF; }
constexpr bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
constexpr int32_t GetC0Format(int32_t format) { return format >> 24 & 0xF; }
constexpr bool HasC0Format(int32_t format) { return GetC0Format(format) != 0; }

// Such as "FRACTAL_NZ".
constexpr const char* GetFormatName(Format format) {
    switch (GetPrimaryFormat(format)) {
#define DAVSIM_FORMAT(name) \
    case FORMAT_##name: return #name;
#include "graph/formats.inc"
#undef DAVSIM_FORMAT
        default: return "UNKNOWN";
    }
}

}  // namespace ge
