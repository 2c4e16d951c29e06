// What configs and cases share: reading a TOML file as people save it.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace davsim::model {

inline constexpr uintmax_t kMostTomlBytes = 1 << 20;

// `kind` is "config" or "case", and `origin` is the line that asks for the file, if any does. Throws ConfigError.
toml::table read_toml(const std::filesystem::path& file, std::string_view kind, std::string_view origin);

}  // namespace davsim::model
