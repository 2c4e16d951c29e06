// The tiling data's classes that an operator's host code declares with BEGIN_TILING_DATA_DEF.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "tools/binary/kernel_binary.h"
#include "tools/operator/kernel/kernel_source.h"

namespace davsim::operators {

struct TilingClasses {
    TilingClasses() = default;
    // From davsim-plan's description of a library.
    explicit TilingClasses(const nlohmann::ordered_json& description);

    // The struct that is registered for this operator and key, with those of its members whose types are known here.
    std::optional<binary::Parameter> layout_for(const std::string& type, uint64_t key) const;

    std::vector<op::TilingClass> classes;
    std::map<std::string, std::string> registered;  // the class of TYPE, or of TYPE_KEY
};

}  // namespace davsim::operators
