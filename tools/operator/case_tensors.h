// The tensors of an operator's case. The definition and the inference tell them what a kernel's pointers cannot.
#pragma once

#include "tools/case/region.h"
#include "tools/operator/definition.h"
#include "tools/operator/launch.h"

namespace davsim::operators {

// The tables of the tensors that an [[arg]] gives its port. Throws if they do not suit it.
std::vector<const cases::Node*> tensor_tables(const cases::Node& argument, const Port& port);

struct LoadedInput {
    cases::Region region;
    Tensor tensor;  // its values are the region's
};

LoadedInput load_input(const cases::Node& table, const Port& port, uint64_t room);

// What the table says of an output. Its `expect` counts only for what the operator cannot infer.
Tensor stated_output(const cases::Node& table, const Port& port, const Definition& definition);

cases::Region load_output(const cases::Node& table, const Output& output, uint64_t room);

}  // namespace davsim::operators
