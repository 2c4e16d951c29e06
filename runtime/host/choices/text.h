// Takes apart text that users wrote, on any system.
#pragma once

#include <boost/locale/utf.hpp>
#include <string_view>
#include <vector>

namespace davsim::host {

inline std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kBlanks = " \t\r";
    const size_t first = text.find_first_not_of(kBlanks);
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

inline std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view kMark = "\xEF\xBB\xBF";
    return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

// Keeps empty parts, so there is always at least one.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t end = text.find(separator); end != text.npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

struct Character {
    std::string_view bytes;
    bool is_printable;  // XML allows it, and it cannot steer a terminal
};

// Removes the first UTF-8 character from `text`, which is not empty, or one byte if no character starts there.
inline Character take_character(std::string_view& text) {
    namespace utf = boost::locale::utf;
    const char* end = text.begin();
    const utf::code_point code = utf::utf_traits<char>::decode(end, text.end());
    const bool is_valid = code != utf::illegal && code != utf::incomplete;
    const bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const std::string_view bytes = text.substr(0, is_valid ? end - text.begin() : 1);
    text.remove_prefix(bytes.size());
    return {bytes, is_valid && !is_control && code != 0xFFFE && code != 0xFFFF};
}

}  // namespace davsim::host
