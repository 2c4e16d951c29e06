// Remembers the cycles of decoded code, so that a function with other scalars or shifted addresses is not scheduled
// again.
#pragma once

#include <cstddef>
#include <unordered_map>
#include <vector>

#include "model/base/chip/cycles.h"
#include "model/vector/core/decoded.h"

namespace davsim::model {

class KnownSchedules {
public:
    explicit KnownSchedules(const VectorSettings& settings) : settings_(settings) {}

    const VectorSettings& settings() const { return settings_; }

    // As time_vector_function() gives, and throws.
    Cycles cycles_of_recording(std::span<const isa::VectorInstruction> recording);
    // As cycles_of() gives.
    Cycles cycles_of_compiled(std::span<const isa::VectorInstruction> code);

    size_t size() const { return known_.size(); }

private:
    struct Known {
        std::vector<Decoded> code;
        Cycles cycles;
    };

    Cycles find_or_schedule(std::vector<Decoded> code);

    const VectorSettings& settings_;
    std::unordered_multimap<uint64_t, Known> known_;  // by hash
    size_t known_instructions_ = 0;
};

}  // namespace davsim::model
