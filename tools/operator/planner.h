// Asks libexec/davsim-plan, which runs an operator's host code in a process of its own.
#pragma once

#include <nlohmann/json.hpp>

#include "tools/operator/call.h"
#include "tools/operator/host/library.h"

namespace davsim::operators {

using Json = nlohmann::ordered_json;

class Planner {
public:
    Planner(std::filesystem::path installation, HostLibrary library);

    // The answer, with what the bundled tiling library chose meanwhile as "library_tilings". If the host code refuses,
    // crashes or hangs, it throws BadInput with the code's log.
    Json ask(const Json& request, const Chip& chip) const;

private:
    std::filesystem::path installation_;
    HostLibrary library_;
};

}  // namespace davsim::operators
