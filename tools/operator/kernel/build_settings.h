// What an operator's own build says about its kernel for this chip.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace davsim::op {

struct BuildSettings {
    std::string source;  // within op_kernel; empty if the build does not name it
    bool auto_sync = true;
    std::vector<std::string> options;  // those that change what the kernel means
};

// Reads any ascendc_config.json of the trees, and then the calls in the operator's CMakeLists.txt, which is not run.
BuildSettings read_build_settings(const std::filesystem::path& folder, const std::string& type,
                                  const std::vector<std::filesystem::path>& trees);

}  // namespace davsim::op
