// A launch as a case file describes it. What depends on the kernel's parameters is checked when they are known.
#pragma once

#include <optional>

#include "model/base/results/check_selection.h"
#include "runtime/host/choices/suppressions.h"
#include "tools/case/operator_keys.h"
#include "tools/case/shape.h"

namespace davsim::cases {

inline constexpr int64_t kCaseVersion = 1;

// A figure of the config.
struct Override {
    std::string option;  // KEY=VALUE
    std::string origin;
};

struct Case {
    size_t variant = 1;
    std::string name;  // of the variant
    Node kernel;       // or the folder of an operator
    std::optional<OperatorKeys> operator_keys;
    std::optional<Node> entry;
    std::vector<std::string> flags;  // for a source, its defines included
    std::optional<Node> blocks, threads, ub_bytes;
    std::optional<uint64_t> max_cycles;
    std::optional<Node> config;
    std::vector<Override> overrides;
    std::optional<model::Checks> checks;
    host::Suppressions suppressions;
    std::vector<Node> arguments;

    bool has_source() const;
    isa::LaunchShape shape(int64_t most_blocks = INT64_MAX) const;
};

// One for each variant. Reads no other file. Throws BadInput.
std::vector<Case> read_case(const std::filesystem::path& file);

}  // namespace davsim::cases
