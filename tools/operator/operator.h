// A registered operator: a folder with op_host and op_kernel. Every function throws BadInput for what the user can
// mend.
#pragma once

#include "tools/operator/definition.h"
#include "tools/operator/host/compile_error.h"
#include "tools/operator/launch.h"
#include "tools/operator/planner.h"
#include "tools/operator/tiling_classes.h"

namespace davsim::operators {

class Operator {
public:
    // Builds its host code, unless the cache has it, and reads its definition. `sources` adds to the trees of
    // DAVSIM_OPERATOR_SOURCES. `name`, its type or its entry's, chooses if the folder defines several.
    Operator(const std::filesystem::path& installation, const std::filesystem::path& folder,
             const std::vector<std::filesystem::path>& sources = {}, const std::string& name = "");

    const Definition& definition() const { return definition_; }

    // Infers the outputs, runs the tiling, and compiles the kernel for the key and the types.
    Launch prepare(const Call& call, const Chip& chip) const;

private:
    cache::File compile_kernel(const Call& call, const Json& plan, uint64_t key) const;

    std::filesystem::path installation_, folder_;
    std::vector<std::filesystem::path> trees_;
    Planner planner_;
    Definition definition_;
    TilingClasses classes_;
};

}  // namespace davsim::operators
