#include "graph/utils/type_utils.h"

#include "runtime/host/operator/names.h"

namespace ge {

std::string TypeUtils::DataTypeToSerialString(DataType type) { return std::string(davsim::op::type_macro(type)); }

DataType TypeUtils::SerialStringToDataType(const std::string& text) {
    for (const davsim::op::TypeNames& names : davsim::op::kTypeNames) {
        if (names.macro == text) return names.type;
    }
    return DT_UNDEFINED;
}

Format TypeUtils::SerialStringToFormat(const std::string& text) {
    return davsim::op::format_named(text).value_or(FORMAT_RESERVED);
}

}  // namespace ge
