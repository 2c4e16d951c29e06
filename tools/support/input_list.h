// The file of `davsim cc --list-inputs`: each path that a build looked at. An entry is a Found, a path and a zero byte.
#pragma once

#include <filesystem>

namespace davsim::support {

enum class Found : char {
    Nothing = '-',  // a header or a library that turns up here changes the build
    File = 'f',
    Folder = 'd',   // or anything else that has no contents to compare
    Listing = 'l',  // a folder whose names were read
};

inline Found found_at(const std::filesystem::path& path) {
    std::error_code absent;
    const std::filesystem::file_status status = std::filesystem::status(path, absent);
    if (absent) return Found::Nothing;
    return std::filesystem::is_regular_file(status) ? Found::File : Found::Folder;
}

}  // namespace davsim::support
