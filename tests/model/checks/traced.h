// Builds small vector functions, and runs them under a trace. The line of each site is its instruction's index.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/observers/tracing/vector_trace.h"

namespace davsim::model::test {

using Bytes = std::vector<uint8_t>;

inline constexpr uint32_t kUbBytes = 4096;

struct Traced {
    std::vector<isa::VectorInstruction> code;

    isa::Value add(const isa::VectorInstruction& instruction);
    isa::Value load(uint64_t address, isa::LoadDistribution distribution = isa::LoadDistribution::Normal);
    isa::Value first(uint64_t lanes, isa::Type type = isa::Type::U8);
    void store(isa::Value value, uint64_t address, uint64_t bytes = isa::kRegisterBytes);

    // These two leave the trace open.
    void run(Bytes& ub, VectorTrace* trace = nullptr) const;
    void interpret(Bytes& ub, VectorTrace& trace) const;

    VectorAccesses accesses(const VectorTrace& trace) const;
    VectorAccesses accesses(Bytes ub = Bytes(kUbBytes)) const;
};

// Such as "0+4 32+8": addresses and sizes.
std::string text_of(const std::vector<VectorAccesses::Run>& runs);

}  // namespace davsim::model::test
