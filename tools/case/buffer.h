// What a case says of one buffer in GM.
#pragma once

#include <optional>

#include "tools/case/node.h"
#include "tools/data/compare.h"
#include "tools/data/random.h"

namespace davsim::cases {

// Its pointers lead into the table that it was read from, and are null for keys that the table lacks.
struct Buffer {
    const Node* input = nullptr;   // a file, a list of all elements, or {fill = ...}
    const Node* expect = nullptr;  // likewise
    const Node* fill = nullptr;    // a number, or a list that repeats
    const Node* dtype = nullptr;
    const Node* save = nullptr;
    std::optional<data::RandomValues> random;
    std::optional<data::Shape> shape;
    std::optional<uint64_t> workspace;
    data::Tolerance tolerance;
    std::optional<data::Allowance> allowance;
};

// Refuses keys that are unknown or do not go together.
void check_argument_keys(const Node& table);

// From the table's `rtol`, `atol` and `ulps`.
data::Tolerance read_tolerance(const Node& table);
// From the value of `mismatches`.
data::Allowance read_allowance(const Node& node);

// A list of extents, or a count.
data::Shape read_shape(const Node& node);

Buffer read_buffer(const Node& table);
// The same for one whose size may come from elsewhere.
Buffer read_open_buffer(const Node& table);

}  // namespace davsim::cases
