// File names as people type them.
#pragma once

#include <strings.h>

#include <filesystem>

namespace davsim::support {

// In capitals too, which Windows does not tell apart. `extension` has its dot.
inline bool has_extension(const std::filesystem::path& file, const char* extension) {
    return strcasecmp(file.extension().c_str(), extension) == 0;
}

}  // namespace davsim::support
