#include "tools/case/entry.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

namespace davsim::cases {
namespace {

using binary::KernelInfo;

// The aliases of <cstdint> and of the device's headers, and C++'s own other spellings. They have no spaces.
constexpr auto kTypeAliases = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"half", "_Float16"},
    {"float16_t", "_Float16"},
    {"bfloat16_t", "__bf16"},
    {"float32_t", "float"},
    {"fp8_e4m3fn_t", "float8_e4m3_t"},
    {"fp8_e5m2_t", "float8_e5m2_t"},
    {"fp8_e8m0_t", "float8_e8m0_t"},
    {"fp4x2_e2m1_t", "float4_e2m1x2_t"},
    {"fp4x2_e1m2_t", "float4_e1m2x2_t"},
    {"int8_t", "signedchar"},
    {"uint8_t", "unsignedchar"},
    {"int16_t", "short"},
    {"uint16_t", "unsignedshort"},
    {"int32_t", "int"},
    {"uint32_t", "unsignedint"},
    {"unsigned", "unsignedint"},
    {"int64_t", "long"},
    {"uint64_t", "unsignedlong"},
    {"size_t", "unsignedlong"},
    {"false", "0"},
    {"true", "1"},
});

// As Clang prints a value of an 8-bit type: 'a', '\n' or '\x80'.
int code_of_character(std::string_view inner) {
    constexpr std::string_view kEscapes = "abtnvfr";  // from 7
    int code = static_cast<unsigned char>(inner.back());
    if (inner.starts_with("\\x")) {
        std::from_chars(inner.begin() + 2, inner.end(), code, 16);
    } else if (inner.size() == 2 && kEscapes.find(inner[1]) != inner.npos) {
        code = '\a' + static_cast<int>(kEscapes.find(inner[1]));
    }
    return code;
}

// Such as 16 for 0x10 or 16U.
std::optional<std::string> plain_integer(std::string_view text) {
    const bool is_negative = text.starts_with('-');
    if (is_negative) text.remove_prefix(1);
    const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin() + (is_hex ? 2 : 0), text.end(), value, is_hex ? 16 : 10);
    if (error != std::errc() || std::string_view(end, text.end()).find_first_not_of("uUlL") != text.npos)
        return std::nullopt;
    return (is_negative ? "-" : "") + std::to_string(value);
}

// One name, type or value, without its cast or its namespaces.
std::string plain_word(std::string word) {
    const size_t cast = word.starts_with('(') ? word.find(')') + 1 : 0;
    if (word.size() > cast + 2 && word[cast] == '\'' && word.back() == '\'') {
        const int code = code_of_character(std::string_view(word).substr(cast + 1, word.size() - cast - 2));
        return std::to_string(word.starts_with("(signed") && code >= 128 ? code - 256 : code);
    }
    word.erase(0, cast);
    word.erase(0, word.rfind(':') + 1);
    const auto* alias = std::ranges::find(kTypeAliases, word, [](const auto& pair) { return pair.first; });
    return alias != kTypeAliases.end() ? std::string(alias->second) : plain_integer(word).value_or(word);
}

std::string plain_name(std::string_view name) {
    std::string plain, word;
    bool in_quotes = false;
    for (size_t at = 0; at < name.size(); ++at) {
        const char letter = name[at];
        if (!in_quotes && std::string_view("<>,*").find(letter) != name.npos) {
            plain += plain_word(std::exchange(word, "")) + letter;
        } else if (in_quotes || letter != ' ') {
            word += letter;
            if (letter == '\\' && at + 1 < name.size()) word += name[++at];
            if (letter == '\'') in_quotes = !in_quotes;
        }
    }
    return plain + plain_word(word);
}

}  // namespace

std::vector<const KernelInfo*> kernels_named(std::string_view entry, const std::vector<KernelInfo>& kernels) {
    const std::string whole = plain_name(entry);
    const std::string start = whole.ends_with('>') ? whole.substr(0, whole.size() - 1) + ',' : whole + '<';
    std::vector<const KernelInfo*> as_listed, in_full, in_part;
    for (const KernelInfo& kernel : kernels) {
        const std::string name = plain_name(kernel.name);
        if (kernel.name == entry) as_listed.push_back(&kernel);
        if (name == whole) in_full.push_back(&kernel);
        if (name.starts_with(start)) in_part.push_back(&kernel);
    }
    if (!as_listed.empty()) return as_listed;
    return in_full.empty() ? in_part : in_full;
}

}  // namespace davsim::cases
