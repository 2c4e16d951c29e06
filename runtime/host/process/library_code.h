// Tells the code of libraries from the user's own, with all the headers that this installation holds.
#pragma once

#include "model/base/results/library_code.h"

namespace davsim::host {

inline bool is_library_file(std::string_view file, const std::filesystem::path& installation) {
    return file.starts_with((installation / "include/").native()) || model::is_library_file(file);
}

}  // namespace davsim::host
