#include "runtime/host/source_line.h"

#include <bit>
#include <fstream>
#include <limits>

#include "runtime/host/text.h"

namespace davsim::host {
namespace {

constexpr size_t kMostCharacters = 120;

// The bytes of the UTF-8 character that starts `text`, or 0 if none does.
size_t character_bytes(std::string_view text) {
    const size_t bytes = std::countl_one(static_cast<uint8_t>(text[0]));
    if (bytes == 0) return 1;
    if (bytes == 1 || bytes > 4 || bytes > text.size()) return 0;
    for (const char next : text.substr(1, bytes - 1)) {
        if (std::countl_one(static_cast<uint8_t>(next)) != 1) return 0;
    }
    return bytes;
}

// C0, DEL and C1, which terminals obey.
bool is_control(std::string_view character) {
    return character < " " || (character >= "\x7F" && character < "\xC2\xA0");
}

std::string printable(std::string_view text) {
    std::string shown;
    for (size_t count = 0; !text.empty(); ++count) {
        if (count == kMostCharacters) return shown + "...";
        const size_t bytes = character_bytes(text);
        const std::string_view character = text.substr(0, bytes);
        shown += character == "\t" ? " " : bytes == 0 || is_control(character) ? "?" : character;
        text.remove_prefix(std::max<size_t>(bytes, 1));
    }
    return shown;
}

}  // namespace

std::string source_line(const std::filesystem::path& file, uint32_t line) {
    // A source may have come from a pipe, and to read that would block or take the program's input.
    std::error_code ignored;
    if (line == 0 || !std::filesystem::is_regular_file(file, ignored)) return "";
    std::ifstream stream(file, std::ios::binary);
    for (; line > 1 && stream; --line) stream.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    std::string text;
    std::getline(stream, text);
    return printable(trimmed(without_byte_order_mark(text)));
}

}  // namespace davsim::host
