// Formats that davsim neither reads nor writes, and that would otherwise pass for raw bytes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace davsim::data {

// Each gives what the file is and what to do instead, or nothing for one that may be raw or NumPy's.
std::optional<std::string> refusal_of_name(const std::filesystem::path& file);
std::optional<std::string> refusal_of_contents(std::string_view start);

// As much of a file's start as refusal_of_contents looks at.
inline constexpr size_t kTellingBytes = 512;

}  // namespace davsim::data
