// The numbers of graph/types.h under the names that the arguments of a kernel's template use.
#pragma once

enum C_DataType {
    C_DT_FLOAT = 0,
    C_DT_FLOAT16,
    C_DT_INT8,
    C_DT_INT32,
    C_DT_UINT8,
    C_DT_INT16 = 6,
    C_DT_UINT16,
    C_DT_UINT32,
    C_DT_INT64,
    C_DT_UINT64,
    C_DT_DOUBLE,
    C_DT_BOOL,
    C_DT_STRING,
    C_DT_DUAL_SUB_INT8,
    C_DT_DUAL_SUB_UINT8,
    C_DT_COMPLEX64,
    C_DT_COMPLEX128,
    C_DT_QINT8,
    C_DT_QINT16,
    C_DT_QINT32,
    C_DT_QUINT8,
    C_DT_QUINT16,
    C_DT_RESOURCE,
    C_DT_STRING_REF,
    C_DT_DUAL,
    C_DT_VARIANT,
    C_DT_BF16,
    C_DT_UNDEFINED,
    C_DT_INT4,
    C_DT_UINT1,
    C_DT_INT2,
    C_DT_UINT2,
    C_DT_COMPLEX32,
    C_DT_HIFLOAT8,
    C_DT_FLOAT8_E5M2,
    C_DT_FLOAT8_E4M3FN,
    C_DT_FLOAT8_E8M0,
    C_DT_FLOAT6_E3M2,
    C_DT_FLOAT6_E2M3,
    C_DT_FLOAT4_E2M1,
    C_DT_FLOAT4_E1M2,
    C_DT_MAX,
};

enum C_Format {
#define DAVSIM_FORMAT(name) C_FORMAT_##name,
#include "graph/formats.inc"
#undef DAVSIM_FORMAT
};
