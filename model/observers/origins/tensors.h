// Names the elements of GM.
#pragma once

#include <string>
#include <vector>

#include "model/base/chip/global_memory.h"
#include "model/base/events/launch.h"
#include "model/observers/origins/trace_request.h"

namespace davsim::model::origins {

class Tensors {
public:
    // An allocation that is not `named` is called after the launch's pointer to it, as in "pointer2".
    Tensors(const GlobalMemory& gm, const Launch& launch, std::vector<NamedTensor> named);

    const NamedTensor& at(uint64_t address) const;
    isa::Type type_at(uint64_t address, isa::Type otherwise) const;
    // Such as "x[3, 17]". A byte with two 4-bit elements is called after the one that `second` says.
    std::string name_of(uint64_t address, isa::Type otherwise, bool second = false) const;

private:
    std::map<uint64_t, NamedTensor> by_allocation_;  // by its address
};

}  // namespace davsim::model::origins
