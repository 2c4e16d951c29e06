// What an operator's OpDef says of it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace davsim::operators {

// An input or an output.
struct Port {
    enum class Presence { Required, Optional, Dynamic };

    std::string name;
    Presence presence = Presence::Required;
    std::vector<std::string> types, formats;  // one for each combination that the operator takes
    bool value_dependent = false;             // the host code reads its elements
    bool shape_depends_on_compute = false;
};

struct Definition {
    explicit Definition(const nlohmann::ordered_json& answer);
    Definition() = default;

    std::string name;
    std::string file, function;  // the kernel's entry
    std::vector<std::string> chips;
    bool for_this_chip = false;
    bool has_tiling = false, infers_shapes = false, infers_types = false;
    std::vector<Port> inputs, outputs;
    nlohmann::ordered_json whole;  // as davsim-plan gave it
};

std::string json_of(const Definition& definition);

// What `davsim info` prints.
std::string describe(const Definition& definition);

}  // namespace davsim::operators
