// The file of a suite's cycles. Errors are BadInput.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "tools/test/suite.h"

namespace davsim::suite {

struct BaselineFile {
    Chip chip;
    std::string davsim_version;
    std::map<std::string, uint64_t> cycles;  // by test
};

// An empty file is a baseline without tests.
BaselineFile read_baseline(const std::filesystem::path& file);
void write_baseline(const std::filesystem::path& file, const BaselineFile& baseline);

}  // namespace davsim::suite
