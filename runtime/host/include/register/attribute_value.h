// An attribute of an operator, with its default.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace davsim::op {

enum class AttributeType { None, Bool, Int, Float, String, ListBool, ListInt, ListFloat, ListListInt };

// The type says which of the members holds it. A scalar is a list of one, and a bool is an integer.
struct AttributeValue {
    AttributeType type = AttributeType::None;
    std::vector<int64_t> integers = {};
    std::vector<float> floats = {};
    std::string text = {};
    std::vector<std::vector<int64_t>> lists = {};
};

struct Attribute {
    std::string name;
    AttributeValue value = {};
    bool has_default = false;
    bool is_required = true;
};

}  // namespace davsim::op
