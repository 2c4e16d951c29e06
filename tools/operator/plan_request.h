// A call as davsim-plan takes it, and its answer as a launch needs it.
#pragma once

#include "tools/operator/definition.h"
#include "tools/operator/launch.h"

namespace davsim::operators {

nlohmann::ordered_json plan_request(const Definition& definition, const Call& call);

std::vector<std::vector<Output>> outputs_in(const nlohmann::ordered_json& plan, const Definition& definition,
                                            const Call& call);

std::vector<std::byte> tiling_data_in(const nlohmann::ordered_json& plan);

}  // namespace davsim::operators
