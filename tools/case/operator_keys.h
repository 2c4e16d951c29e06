// The keys that only the case of an operator has.
#pragma once

#include <optional>

#include "tools/case/node.h"

namespace davsim::cases {

struct OperatorKeys {
    std::vector<std::filesystem::path> sources;
    Node attributes, tiling;  // tables
    std::optional<uint64_t> key;
};

OperatorKeys read_operator_keys(const Node& top);

// As far as that is possible without the operator's definition.
void check_operator_argument(const Node& argument);

bool is_absent(const Node& argument);

// A tensor's table, with only the keys that any buffer has.
Node buffer_keys_of(Node table);

}  // namespace davsim::cases
