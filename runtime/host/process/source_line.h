// Quotes the user's source.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace davsim::host {

// Without its indentation, cut to fit a terminal, and safe to print on one. Empty if it cannot be read.
std::string source_line(const std::filesystem::path& file, uint32_t line);

}  // namespace davsim::host
