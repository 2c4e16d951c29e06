#include "model/base/config/toml_file.h"

#include <fmt/core.h>

#include <cstring>
#include <fstream>

#include "model/base/config/config.h"
#include "model/base/config/spelling.h"

namespace davsim::model {
namespace {

namespace fs = std::filesystem;

std::string advice_for(std::string_view problem) {
    const auto mentions = [&](std::string_view words) { return problem.find(words) != problem.npos; };
    if (mentions("escape sequence") || mentions("unicode scalar")) return fmt::format("; {}", kBackslashAdvice);
    return mentions("utf-8") ? "; save the file as UTF-8" : "";
}

}  // namespace

toml::table read_toml(const fs::path& file, std::string_view kind, std::string_view origin) {
    const auto refusal = [&](const std::string& problem) { return ConfigError(std::string(origin), problem); };
    const auto unreadable = [&](std::string_view why) {
        return refusal(fmt::format("cannot read the {} '{}': {}", kind, file.string(), why));
    };
    std::error_code error;
    const uintmax_t size = fs::file_size(file, error);
    if (error == std::errc::not_supported) throw refusal(fmt::format("'{}' is no regular file", file.string()));
    if (error) throw unreadable(error.message());
    if (size == 0) throw unreadable("it is empty");  // as a failed export leaves it
    if (size > kMostTomlBytes) {
        throw refusal(fmt::format("'{}' has {} bytes; a {} has at most {}", file.string(), size, kind, kMostTomlBytes));
    }
    std::string text(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text)))
        throw unreadable(std::strerror(errno));
    // Windows PowerShell writes it unasked.
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.find('\0') < 2) {
        throw ConfigError(file.string() + ":1", "the file is in UTF-16 or UTF-32; save it as UTF-8");
    }
    try {
        return toml::parse(text, file.string());
    } catch (const toml::parse_error& problem) {
        throw ConfigError(fmt::format("{}:{}", file.string(), problem.source().begin.line),
                          fmt::format("{}{}", problem.description(), advice_for(problem.description())));
    }
}

}  // namespace davsim::model
