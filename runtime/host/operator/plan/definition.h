// An operator's definition as it holds for this chip.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "register/op_def.h"

namespace davsim::op {

// All ports have as many types and formats. Those at one place are a combination that the operator takes.
struct Port {
    PortSpec spec;
    std::vector<ge::DataType> types = {};
    std::vector<ge::Format> formats = {};

    // What it starts with in a combination. Only for a port whose spec has initial values.
    const ops::ScalarVar& initial(size_t combination) const { return spec.initial[combination % spec.initial.size()]; }
};

struct Definition {
    explicit Definition(OperatorSpec registered);

    OperatorSpec spec;
    const Functions* functions;
    bool is_for_this_chip = false;
    std::map<std::string, std::string> settings;
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    size_t combinations = 1;
    std::vector<Attribute> attributes;  // private ones last
};

// The place of an input that another port names. Refuses if there is none.
size_t followed_input(const Definition& definition, const std::string& name);

}  // namespace davsim::op
