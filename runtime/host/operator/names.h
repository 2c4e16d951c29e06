// The names of ge's types and formats.
#pragma once

#include <optional>
#include <string_view>

#include "graph/types.h"

namespace davsim::op {

struct TypeNames {
    ge::DataType type;
    std::string_view macro;
    std::string_view name;  // NumPy's or ml_dtypes', where they have the type
};

inline constexpr TypeNames kTypeNames[] = {
    {ge::DT_UNDEFINED, "DT_UNDEFINED", "undefined"},
    {ge::DT_FLOAT, "DT_FLOAT", "float32"},
    {ge::DT_FLOAT16, "DT_FLOAT16", "float16"},
    {ge::DT_INT8, "DT_INT8", "int8"},
    {ge::DT_INT32, "DT_INT32", "int32"},
    {ge::DT_UINT8, "DT_UINT8", "uint8"},
    {ge::DT_INT16, "DT_INT16", "int16"},
    {ge::DT_UINT16, "DT_UINT16", "uint16"},
    {ge::DT_UINT32, "DT_UINT32", "uint32"},
    {ge::DT_INT64, "DT_INT64", "int64"},
    {ge::DT_UINT64, "DT_UINT64", "uint64"},
    {ge::DT_DOUBLE, "DT_DOUBLE", "float64"},
    {ge::DT_BOOL, "DT_BOOL", "bool"},
    {ge::DT_STRING, "DT_STRING", "string"},
    {ge::DT_DUAL_SUB_INT8, "DT_DUAL_SUB_INT8", "dual_sub_int8"},
    {ge::DT_DUAL_SUB_UINT8, "DT_DUAL_SUB_UINT8", "dual_sub_uint8"},
    {ge::DT_COMPLEX64, "DT_COMPLEX64", "complex64"},
    {ge::DT_COMPLEX128, "DT_COMPLEX128", "complex128"},
    {ge::DT_QINT8, "DT_QINT8", "qint8"},
    {ge::DT_QINT16, "DT_QINT16", "qint16"},
    {ge::DT_QINT32, "DT_QINT32", "qint32"},
    {ge::DT_QUINT8, "DT_QUINT8", "quint8"},
    {ge::DT_QUINT16, "DT_QUINT16", "quint16"},
    {ge::DT_RESOURCE, "DT_RESOURCE", "resource"},
    {ge::DT_STRING_REF, "DT_STRING_REF", "string_ref"},
    {ge::DT_DUAL, "DT_DUAL", "dual"},
    {ge::DT_VARIANT, "DT_VARIANT", "variant"},
    {ge::DT_BF16, "DT_BF16", "bfloat16"},
    {ge::DT_INT4, "DT_INT4", "int4"},
    {ge::DT_UINT1, "DT_UINT1", "uint1"},
    {ge::DT_INT2, "DT_INT2", "int2"},
    {ge::DT_UINT2, "DT_UINT2", "uint2"},
    {ge::DT_COMPLEX32, "DT_COMPLEX32", "complex32"},
    {ge::DT_HIFLOAT8, "DT_HIFLOAT8", "hifloat8"},
    {ge::DT_FLOAT8_E5M2, "DT_FLOAT8_E5M2", "float8_e5m2"},
    {ge::DT_FLOAT8_E4M3FN, "DT_FLOAT8_E4M3FN", "float8_e4m3fn"},
    {ge::DT_FLOAT8_E8M0, "DT_FLOAT8_E8M0", "float8_e8m0fnu"},
    {ge::DT_FLOAT6_E3M2, "DT_FLOAT6_E3M2", "float6_e3m2fn"},
    {ge::DT_FLOAT6_E2M3, "DT_FLOAT6_E2M3", "float6_e2m3fn"},
    {ge::DT_FLOAT4_E2M1, "DT_FLOAT4_E2M1", "float4_e2m1fn"},
    {ge::DT_FLOAT4_E1M2, "DT_FLOAT4_E1M2", "float4_e1m2"},
};

constexpr const TypeNames& names_of(ge::DataType type) {
    for (const TypeNames& names : kTypeNames) {
        if (names.type == type) return names;
    }
    return kTypeNames[0];
}

constexpr std::string_view type_name(ge::DataType type) { return names_of(type).name; }
constexpr std::string_view type_macro(ge::DataType type) { return names_of(type).macro; }

constexpr std::optional<ge::DataType> type_named(std::string_view name) {
    for (const TypeNames& names : kTypeNames) {
        if (names.name == name) return names.type;
    }
    return std::nullopt;
}

constexpr std::string_view format_name(ge::Format format) { return ge::GetFormatName(format); }

constexpr std::optional<ge::Format> format_named(std::string_view name) {
    for (int number = 0; number < ge::FORMAT_END; ++number) {
        if (format_name(static_cast<ge::Format>(number)) == name) return static_cast<ge::Format>(number);
    }
    return std::nullopt;
}

}  // namespace davsim::op
