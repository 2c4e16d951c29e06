// Keys and paths as people type them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace davsim::model {

inline constexpr std::string_view kBackslashAdvice =
    "between double quotes a backslash starts an escape, so write a path with / or between single quotes";

size_t edit_distance(std::string_view from, std::string_view to);

// Backslashes count as slashes. Empty if it has a control character, which is what TOML makes of "data\new.npy".
std::optional<std::filesystem::path> typed_path(std::string text);

}  // namespace davsim::model
