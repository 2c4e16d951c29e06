// XML 1.0 has no way to write most control characters, not even as references.
#include "tools/support/text.h"

#include <fmt/core.h>

#include "runtime/host/choices/text.h"

namespace davsim::support {
namespace {

std::string escape(std::string_view bytes, bool keeps_layout) {
    std::string text;
    while (!bytes.empty()) {
        const host::Character character = host::take_character(bytes);
        if (character.is_printable || (keeps_layout && (character.bytes == "\n" || character.bytes == "\t"))) {
            text += character.bytes;
        } else {
            for (const char byte : character.bytes) text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        }
    }
    return text;
}

}  // namespace

std::string printable(std::string_view bytes) { return escape(bytes, true); }

std::string printable_line(std::string_view bytes) { return escape(bytes, false); }

std::string counted(uint64_t count, std::string_view noun, std::string_view plural_ending) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural_ending);
}

}  // namespace davsim::support
