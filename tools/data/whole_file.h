// Writes a file so that readers see all of it or none.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

namespace davsim::data {

// Creates the folders above it. A failure throws BadInput, and leaves an earlier file as it was.
void write_whole_file(const std::filesystem::path& file, std::initializer_list<std::string_view> pieces);

}  // namespace davsim::data
