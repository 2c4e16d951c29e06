#include "isa/formats/text.h"

#include <fmt/format.h>

#include <cmath>

#include "isa/formats/convert.h"
#include "isa/formats/types.h"

namespace davsim::isa {

std::string text_of(Type type, uint64_t code) {
    if (bits_of(type) == 0) return fmt::format("{:#x}", code);
    const uint32_t spare = 64 - bits_of(type);
    if (is_signed_integer(type) || type == Type::S4)
        return fmt::to_string(static_cast<int64_t>(code << spare) >> spare);
    code = code << spare >> spare;
    if (!is_float(type)) return fmt::to_string(code);
    const float value = decode(type, static_cast<uint32_t>(code));
    return std::isnan(value) ? "nan" : fmt::to_string(value);
}

}  // namespace davsim::isa
