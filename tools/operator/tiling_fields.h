// Tiling data as named fields.
#pragma once

#include "tools/binary/kernel_binary.h"
#include "tools/case/node.h"
#include "tools/operator/choice.h"

namespace davsim::operators {

// Writes the `overrides` into `data`, which has the struct's size at least, and then lists all fields in `choice`.
void settle_fields(const binary::Parameter& layout, const cases::Node& overrides, std::vector<std::byte>& data,
                   Choice& choice);

}  // namespace davsim::operators
