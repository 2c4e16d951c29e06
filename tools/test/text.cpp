// XML 1.0 has no way to write most control characters, not even as references.
#include "tools/test/text.h"

#include <fmt/core.h>

#include <boost/locale/utf.hpp>

namespace davsim::suite {
namespace {

std::string escape(std::string_view bytes, bool keeps_layout) {
    namespace utf = boost::locale::utf;
    std::string text;
    for (const char* at = bytes.begin(); at != bytes.end();) {
        const char* next = at;
        const utf::code_point code = utf::utf_traits<char>::decode(next, bytes.end());
        const bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
        const bool is_character = code != utf::illegal && code != utf::incomplete && code != 0xFFFE && code != 0xFFFF;
        if (is_control ? keeps_layout && (code == '\n' || code == '\t') : is_character) {
            text.append(at, next);
            at = next;
        } else {
            text += fmt::format("\\x{:02x}", static_cast<unsigned char>(*at++));
        }
    }
    return text;
}

}  // namespace

std::string printable(std::string_view bytes) { return escape(bytes, true); }

std::string printable_line(std::string_view bytes) { return escape(bytes, false); }

}  // namespace davsim::suite
