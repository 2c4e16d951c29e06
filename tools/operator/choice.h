// What an operator's tiling chose, as summaries and reports show it.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace davsim::operators {

struct Choice {
    std::string name;  // the operator's
    uint64_t key = 0;
    int64_t blocks = 0;
    uint64_t workspace = 0;
    uint64_t tiling_bytes = 0;
    uint64_t ub_bytes = 0;  // the launch's dynamic UB
    // Fields by names such as "matmul.baseM". Empty if neither the kernel nor the host code tells them.
    nlohmann::ordered_json tiling = nlohmann::ordered_json::object();
    std::vector<std::string> overridden;       // "key", "blocks" and "tiling.FIELD"
    std::vector<std::string> library_tilings;  // what the bundled tiling library chose for it
};

// The member `operator` of report.json.
std::string json_of(const Choice& choice);

// A few lines, however many fields there are.
std::string describe(const Choice& choice);

}  // namespace davsim::operators
