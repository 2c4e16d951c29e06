// The figures of a vector core's SIMT unit. configs/parts/simt.toml explains each.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "davsim/threads.h"
#include "model/base/config/config.h"

namespace davsim::model {

struct SimtSettings {
    static constexpr size_t kWorkKinds = static_cast<size_t>(isa::ThreadWorkKind::Stack) + 1;

    explicit SimtSettings(const Config& config);

    // What the function's launch bounds leave to each thread.
    uint32_t registers_of(const isa::ThreadFunction& function) const;
    // Why a block of this size cannot run the function, if it cannot.
    std::optional<std::string> why_too_many(const isa::ThreadFunction& function, uint64_t threads) const;

    uint32_t most_threads, default_bound;
    uint32_t register_file, most_registers;  // in words
    double registers_per_value;
    uint32_t stack_bytes, call_bytes;

    uint32_t schedulers;
    double start_cycles, warp_start_cycles;
    double dependent_cycles;
    double barrier_cycles, exchange_latency, reduction_latency;
    std::array<double, kWorkKinds> slots;  // by isa::ThreadWorkKind

    struct Ub {
        uint32_t banks, bank_bytes;
        double latency, pass_cycles, atomic_cycles;
    } ub;

    struct Cache {
        uint32_t least_bytes, most_bytes, line_bytes, widest_access;
        double hit_latency, hit_cycles;
        double miss_latency, miss_cycles, first_miss_latency;
        double store_cycles, narrow_store_cycles, wide_store_cycles;
    } cache;

    struct Atomics {
        double line_cycles, request_cycles;
        double posted_line_cycles, posted_repeat_cycles;
    } atomics;
};

}  // namespace davsim::model
