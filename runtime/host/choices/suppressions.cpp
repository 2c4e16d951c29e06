#include "runtime/host/choices/suppressions.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "runtime/host/choices/protocol.h"
#include "runtime/host/choices/text.h"

namespace davsim::host {
namespace {

namespace fs = std::filesystem;

// A wrong file may be huge, or have no end.
constexpr size_t kMostFileBytes = 1 << 20;

std::string normal(std::string_view path) { return fs::path(path).lexically_normal(); }

std::string_view without_comment(std::string_view line) {
    return line.starts_with('#') ? "" : line.substr(0, std::min(line.find(" #"), line.find("\t#")));
}

}  // namespace

std::string Suppression::text() const {
    return line == 0 ? fmt::format("{}:{}", kind, file) : fmt::format("{}:{}:{}", kind, file, line);
}

bool Suppression::matches(const model::Finding& finding) const {
    if (finding.fatal || name_of(finding.kind) != kind) return false;
    const auto is_here = [&](const model::Frame& frame) {
        if (line != 0 && frame.line != line) return false;
        const std::string path = normal(frame.file);
        return path == file || path.ends_with('/' + file);
    };
    return std::ranges::any_of(
        finding.sites, [&](const model::FindingSite& site) { return std::ranges::any_of(site.frames, is_here); });
}

Suppression parse_suppression(std::string_view text, std::string_view origin) {
    const auto refusal = [&](std::string_view why) {
        return std::runtime_error(
            fmt::format("{}: '{}' {}; write KIND:FILE[:LINE], such as race:add.asc:40", origin, text, why));
    };
    if (text.find('\n') != text.npos || without_comment(text) != text) throw refusal("has a line break or a comment");
    std::vector<std::string_view> parts = split(text, ':');
    for (std::string_view& part : parts) part = trimmed(part);
    if (parts[0].empty() || parts[0].find_first_not_of("abcdefghijklmnopqrstuvwxyz-") != text.npos)
        throw refusal("does not start with a kind of finding");
    if (parts.size() < 2 || !fs::path(parts[1]).has_filename()) throw refusal("names no file");
    if (parts.size() > 3) throw refusal("has too many colons for one suppression");

    Suppression suppression{std::string(parts[0]), normal(parts[1])};
    if (parts.size() == 2) return suppression;
    const std::string digits(parts[2]);
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, suppression.line).ptr != end || suppression.line == 0)
        throw refusal("does not end with a line number");
    return suppression;
}

Suppressions parse_suppressions(std::string_view lines, std::string_view origin) {
    Suppressions suppressions;
    size_t number = 0;
    for (const std::string_view line :
         split(without_byte_order_mark(lines), lines.find('\n') == lines.npos ? '\r' : '\n')) {
        ++number;
        const std::string_view text = trimmed(without_comment(line));
        if (!text.empty()) suppressions.push_back(parse_suppression(text, fmt::format("{}:{}", origin, number)));
    }
    return suppressions;
}

Suppressions read_suppressions(const fs::path& file) {
    const auto refusal = [&](std::string_view why) {
        return std::runtime_error(fmt::format("cannot read the suppressions in '{}': {}", file.string(), why));
    };
    std::ifstream stream(file, std::ios::binary);
    std::string text(kMostFileBytes, '\0');
    if (!stream || stream.read(text.data(), std::ssize(text)).bad()) throw refusal(std::strerror(errno));
    if (!stream.eof()) throw refusal("it is 1 MiB or more");
    text.resize(stream.gcount());
    // Windows PowerShell writes UTF-16.
    if (text.find('\0') != text.npos) throw refusal("it is not UTF-8 text");
    return parse_suppressions(text, file.string());
}

Suppressions suppressions_from_environment() {
    const char* lines = std::getenv(kSuppressVariable);
    return parse_suppressions(lines ? lines : "", kSuppressVariable);
}

std::vector<std::string> matching(const Suppressions& suppressions, const model::Finding& finding) {
    std::vector<std::string> texts;
    for (const Suppression& suppression : suppressions) {
        if (suppression.matches(finding)) texts.push_back(suppression.text());
    }
    return texts;
}

}  // namespace davsim::host
