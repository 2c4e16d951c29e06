// Builds recordings of vector functions, and times them with the bundled figures.
#pragma once

#include <string>
#include <vector>

#include "model/vector/core/schedule.h"

namespace davsim::test {

using isa::kUnwritten;
using isa::Type;
using isa::Value;
using isa::VectorOp;
using model::Cycles;

inline constexpr uint64_t kOutput = 0x10000;

// Each override reads KEY=VALUE.
inline model::VectorSettings vector_settings(const std::vector<std::string>& overrides = {}) {
    const std::string configs = DAVSIM_CONFIGS;
    return model::VectorSettings(model::Config::load(configs, configs + "/parts/vector-unit.toml", overrides));
}

// Every instruction gives a Value, even one without a result, so that a test can ask when it issued.
class Recording {
public:
    Value add(const isa::VectorInstruction& instruction) {
        instructions.push_back(instruction);
        return isa::result_of(instructions.size() - 1);
    }

    // From here on, computations and stores are masked.
    Value pset() { return mask_ = add({.op = VectorOp::Pset, .type = Type::U32}); }
    Value plt(uint64_t lanes) { return mask_ = add({.op = VectorOp::Plt, .type = Type::U32, .scalar = lanes}); }

    Value compute(VectorOp op, Value a = kUnwritten, Value b = kUnwritten, Type type = Type::F32) {
        return add({.op = op, .type = type, .a = a, .b = b, .mask = mask_});
    }

    Value load(uint64_t address) { return add({.op = VectorOp::Vlds, .type = Type::F32, .address = address}); }

    Value load_pair(uint64_t address) {
        const auto distribution = static_cast<uint8_t>(isa::LoadDistribution::DeinterleaveB32);
        return add({.op = VectorOp::VldsPair, .type = Type::F32, .variant = distribution, .address = address});
    }

    Value store(uint64_t address, Value a = kUnwritten) {
        const auto distribution = static_cast<uint8_t>(isa::StoreDistribution::NormalB32);
        return add({.op = VectorOp::Vsts,
                    .type = Type::F32,
                    .variant = distribution,
                    .a = a,
                    .mask = mask_,
                    .address = address});
    }

    // A vsldb or a vsstb.
    Value strided(VectorOp op, uint64_t address, uint64_t blocks, Value a = kUnwritten) {
        return add({.op = op, .type = Type::F16, .a = a, .mask = mask_, .scalar = blocks, .address = address});
    }

    Value mem_bar(uint8_t earlier, uint8_t later) {
        return add({.op = VectorOp::MemBar, .variant = isa::Barrier{earlier, later}.encode()});
    }

    // Calls `body` with the byte offset of each iteration's register.
    template <typename Body>
    void loop(uint32_t iterations, Body body, uint32_t unroll = 1) {
        const uint8_t depth = depth_++;
        add({.op = VectorOp::LoopBegin, .variant = depth});
        for (uint64_t iteration = 0; iteration < iterations; ++iteration) {
            body(iteration * isa::kRegisterBytes);
            add({.op = VectorOp::LoopNext, .variant = depth, .scalar = unroll});
        }
        --depth_;
    }

    Cycles cycles(const std::vector<std::string>& overrides = {}) const {
        return model::time_vector_function(instructions, vector_settings(overrides)).cycles;
    }

    // Of the code as it stands, dead values and all.
    Cycles hardware_cycles(const std::vector<std::string>& overrides = {}) const {
        return model::cycles_of(instructions, vector_settings(overrides));
    }

    // Cycles from the issue of one instruction to the issue of another, if they run in source order.
    int64_t gap(Value from, Value to, const std::vector<std::string>& overrides = {}) const {
        const auto timed = model::schedule_of(instructions, vector_settings(overrides)).instructions;
        return static_cast<int64_t>(timed[isa::producer_of(to)].issue - timed[isa::producer_of(from)].issue);
    }

    std::vector<isa::VectorInstruction> instructions;

private:
    Value mask_ = kUnwritten;
    uint8_t depth_ = 0;
};

inline Value chain(Recording& code, VectorOp op, int links, Value value) {
    for (int link = 0; link < links; ++link) value = code.compute(op, value);
    return value;
}

// Loads so many registers before it stores the first.
inline void hold_registers(Recording& code, uint64_t count) {
    std::vector<Value> values(count);
    for (uint64_t at = 0; at < count; ++at) values[at] = code.load(at * isa::kRegisterBytes);
    for (uint64_t at = 0; at < count; ++at) code.store(kOutput + at * isa::kRegisterBytes, values[at]);
}

}  // namespace davsim::test
