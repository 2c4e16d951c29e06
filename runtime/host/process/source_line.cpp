#include "runtime/host/process/source_line.h"

#include <fstream>
#include <limits>

#include "runtime/host/choices/text.h"

namespace davsim::host {
namespace {

constexpr size_t kMostCharacters = 120;

std::string printable(std::string_view text) {
    std::string shown;
    for (size_t count = 0; !text.empty(); ++count) {
        if (count == kMostCharacters) return shown + "...";
        const Character character = take_character(text);
        shown += character.is_printable ? character.bytes : character.bytes == "\t" ? " " : "?";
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
