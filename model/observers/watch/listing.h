// Elements as text for a terminal, in lines that start with the index of their first.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "isa/formats/text.h"
#include "isa/formats/types.h"

namespace davsim::model {

// The first `count` of them. `columns` is 0 unless they form a matrix.
inline std::string list_elements(isa::Type type, std::span<const std::byte> bytes, uint64_t count, uint64_t columns) {
    const uint32_t bits = isa::bits_of(type);
    std::vector<std::string> texts;
    size_t width = 0;
    for (uint64_t index = 0; index < count; ++index) {
        uint64_t code = 0;
        std::memcpy(&code, &bytes[index * bits / 8], isa::bytes_of(type));
        width = std::max(width, texts.emplace_back(isa::text_of(type, code >> index * bits % 8)).size());
    }
    const auto label = [&](uint64_t index) {
        return columns == 0 ? fmt::format("[{}]", index) : fmt::format("[{}, {}]", index / columns, index % columns);
    };
    const uint64_t per_line = width <= 5 ? 16 : 8;
    const size_t margin = label(count - 1).size() + 4;
    std::string text;
    for (uint64_t index = 0; index < count; ++index) {
        if ((columns == 0 ? index : index % columns) % per_line == 0)
            text += fmt::format("{}{:>{}}", index == 0 ? "" : "\n", label(index), margin);
        text += fmt::format(" {:>{}}", texts[index], width);
    }
    return count == 0 ? "" : text + '\n';
}

// Of a predicate, which has a byte for each bit: the bit that governs each lane.
inline std::vector<std::byte> lanes_of_predicate(std::span<const std::byte> bits, isa::Type lane) {
    std::vector<std::byte> lanes;
    for (size_t at = 0; at < bits.size(); at += std::max(1U, isa::bytes_of(lane))) lanes.push_back(bits[at]);
    return lanes;
}

}  // namespace davsim::model
