// One value on a trace.
#pragma once

#include <cmath>
#include <cstring>
#include <span>
#include <string>

#include "isa/formats/convert.h"
#include "isa/formats/text.h"
#include "isa/formats/types.h"

namespace davsim::model::origins {

// Traces follow whole bytes, so two 4-bit elements go as one.
struct Element {
    static Element at(isa::Type type, const std::byte* first) {
        Element element{type};
        std::memcpy(&element.code, first, isa::bytes_of(type));
        return element;
    }

    // The 4-bit formats have no NaN and no infinity.
    bool is_nan() const { return isa::is_float(type) && !isa::is_nibble(type) && std::isnan(isa::decode(type, code)); }
    bool is_finite() const {
        return !isa::is_float(type) || isa::is_nibble(type) || std::isfinite(isa::decode(type, code));
    }

    std::string text() const {
        if (!isa::is_nibble(type)) return isa::text_of(type, code);
        return '(' + isa::text_of(type, code) + ", " + isa::text_of(type, code >> 4) + ')';
    }

    isa::Type type;
    uint64_t code = 0;
};

constexpr isa::Type unsigned_type(uint64_t bytes) {
    return bytes % 8 == 0   ? isa::Type::U64
           : bytes % 4 == 0 ? isa::Type::U32
           : bytes % 2 == 0 ? isa::Type::U16
                            : isa::Type::U8;
}

// Such as "2", "[1, 2]" or "[1, 2, 3, ... 64 in all]".
inline std::string text_of(std::span<const Element> elements) {
    constexpr size_t kShown = 3;
    if (elements.size() == 1) return elements.front().text();
    const size_t per_element = isa::is_nibble(elements.front().type) ? 2 : 1;
    std::string text = "[";
    for (const Element& element : elements.first(elements.size() > kShown + 1 ? kShown : elements.size()))
        text += (text.size() > 1 ? ", " : "") + element.text();
    if (elements.size() > kShown + 1) text += ", ... " + std::to_string(per_element * elements.size()) + " in all";
    return text + ']';
}

}  // namespace davsim::model::origins
