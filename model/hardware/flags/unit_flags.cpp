#include "model/hardware/flags/unit_flags.h"

#include <algorithm>

#include "model/base/chip/runs.h"

namespace davsim::model {
namespace {

bool fills(const isa::Operation& operation) { return operation.work.path == isa::Path::Mmad; }

}  // namespace

std::vector<size_t> UnitFlags::covered(const isa::Operation& operation) const {
    std::vector<size_t> indices;
    for_each_run(operation.unit_flag_region, [&](uint64_t address, uint64_t bytes) {
        for (size_t index = address / kBytes; index * kBytes < address + bytes && index < flags_.size(); ++index) {
            if (indices.empty() || indices.back() != index) indices.push_back(index);
        }
    });
    return indices;
}

std::optional<Cycles> UnitFlags::ready_at(const isa::Operation& operation) const {
    Cycles ready = 0;
    for (const size_t index : covered(operation)) {
        if (flags_[index].full == fills(operation)) return std::nullopt;
        ready = std::max(ready, flags_[index].since);
    }
    return ready;
}

void UnitFlags::flip(const isa::Operation& operation, Cycles done) {
    for (const size_t index : covered(operation)) flags_[index] = {fills(operation), done};
}

}  // namespace davsim::model
