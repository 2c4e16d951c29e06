// Types and formats as text.
#pragma once

#include <cstdint>
#include <string>

#include "davsim/operator_prelude.h"
#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class TypeUtils {
public:
    // Such as "DT_FLOAT16" and "FRACTAL_NZ".
    static std::string DataTypeToSerialString(DataType type);
    static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
    static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
    static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }

    // DT_UNDEFINED and FORMAT_RESERVED for any other text.
    static DataType SerialStringToDataType(const std::string& text);
    static Format SerialStringToFormat(const std::string& text);
    static Format DataFormatToFormat(const std::string& text) { return SerialStringToFormat(text); }
    static DataType AscendStringToDataType(const AscendString& text) {
        return SerialStringToDataType(text.GetString());
    }
    static Format AscendStringToFormat(const AscendString& text) { return SerialStringToFormat(text.GetString()); }

    // What GetSizeByDataType gives. False for a type that is no number.
    static bool GetDataTypeLength(DataType type, uint32_t& length) {
        if (GetSizeByDataType(type) < 0) return false;
        length = GetSizeByDataType(type);
        return true;
    }
};

}  // namespace ge
