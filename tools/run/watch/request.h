// One value of --watch.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "model/observers/watch/watch.h"

namespace davsim::watch {

struct Request {
    std::string text;  // as it was given
    model::Watch watch;
    std::optional<isa::Type> type;
    std::optional<std::filesystem::path> folder;  // to save in
    std::optional<uint64_t> elements;             // to print of each array

    // FILE:LINE
    std::string place() const { return watch.file + ':' + std::to_string(watch.line); }
    [[noreturn]] void refuse(std::string_view why) const;
};

// Throws BadInput.
Request parse_request(const std::string& text);

}  // namespace davsim::watch
