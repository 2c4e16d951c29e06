// What an operator's own build says about its kernel for this chip.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace davsim::op {

struct BuildSettings {
    std::string source;  // within op_kernel; empty if the build does not name it
    bool auto_sync = true;
    std::vector<std::string> options;  // those that change what the kernel means
    // By index, those that some binary is built without. The kernel may then ask whether their macros are defined.
    std::set<size_t> omitted_inputs, omitted_outputs;
};

// Reads any ascendc_config.json of the trees, then the calls in the operator's CMakeLists.txt, which is not run, and
// its list of binaries.
BuildSettings read_build_settings(const std::filesystem::path& folder, const std::string& type,
                                  const std::vector<std::filesystem::path>& trees);

}  // namespace davsim::op
