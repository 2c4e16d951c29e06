#include "model/pipes/command.h"

#include <algorithm>

namespace davsim::model {

bool Command::conflicts_with(isa::Space space, uint64_t address, uint64_t bytes, bool write) const {
    const isa::Footprint* footprint = nullptr;
    if (const auto* operation = std::get_if<OperationCall>(&action)) footprint = &(*operation)->footprint;
    if (const auto* call = std::get_if<VectorCall>(&action)) footprint = &call->function->reach;
    if (footprint == nullptr) return false;

    const auto overlaps = [&](const isa::Region& region) {
        return region.memory.space == space && region.address < address + bytes &&
               address < region.address + region.extent();
    };
    return std::ranges::any_of(footprint->writes, overlaps) ||
           (write && std::ranges::any_of(footprint->reads, overlaps));
}

}  // namespace davsim::model
