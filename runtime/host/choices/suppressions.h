// Findings that the user knows of and does not want to see, named by kind and place.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/results/finding.h"

namespace davsim::host {

struct Suppression {
    std::string kind;
    std::string file;   // the last components of a path, or all of an absolute one
    uint32_t line = 0;  // 0 for any

    // KIND:FILE[:LINE]
    std::string text() const;
    // Never a fatal finding, since the launch's results are lost with it.
    bool matches(const model::Finding& finding) const;
};

using Suppressions = std::vector<Suppression>;

// These throw for bad input, with a message that starts with `origin` or the file's name.
Suppression parse_suppression(std::string_view text, std::string_view origin);
// One to a line. A # that starts a line or follows a blank starts a comment.
Suppressions parse_suppressions(std::string_view lines, std::string_view origin);
Suppressions read_suppressions(const std::filesystem::path& file);
Suppressions suppressions_from_environment();

// The text of each that matches.
std::vector<std::string> matching(const Suppressions& suppressions, const model::Finding& finding);

}  // namespace davsim::host
