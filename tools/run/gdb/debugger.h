// Starts a program under gdb, with the bundled script.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace davsim::run {

// The status of a gdb whose program never ran, was killed, or was left in the middle.
inline constexpr int kNoStatusUnderGdb = 255;

// Throws BadInput if there is no gdb.
void require_gdb();

// The command for that. `options` are further words for gdb.
std::vector<std::string> under_gdb(const std::filesystem::path& installation, const std::vector<std::string>& options,
                                   const std::vector<std::string>& command);

}  // namespace davsim::run
