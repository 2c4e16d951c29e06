// Every figure that the model uses, checked once and in one place.
#pragma once

#include <cstdint>

#include "model/config/config.h"
#include "model/results.h"
#include "model/vector_timing/vector_settings.h"

namespace davsim::model {

struct ScalarSettings {
    double ops_per_cycle;
    Cycles issue_cycles;
    Cycles vector_function_cycles;
    Cycles ub_latency;
    Cycles cache_hit_latency;
    Cycles cache_miss_latency;
    Cycles gm_store_cycles;
    uint32_t cache_bytes;
    uint32_t cache_line_bytes;
};

struct CopySettings {
    uint32_t queue_depth;
    Cycles latency;
    Cycles least_cycles;
    double bytes_per_cycle;
};

struct Limits {
    static constexpr uint32_t kLongestVectorFunction = 8'000'000;  // what a register handle can name

    uint64_t loop_iterations;
    Cycles block_cycles;
    uint32_t vector_function_instructions;
};

struct Settings {
    // Throws ConfigError for a figure that is absent or out of range.
    explicit Settings(const Config& config);

    double clock_mhz;
    double system_counter_mhz;
    uint32_t vector_cores;
    uint32_t most_blocks;
    Cycles block_start_cycles;
    bool start_saturating;

    uint64_t gm_bytes;
    double gm_bytes_per_cycle;
    uint32_t ub_bytes;

    uint32_t flag_ids;
    uint32_t buffer_ids;
    Cycles flag_latency;

    ScalarSettings scalar;
    CopySettings mte2;
    CopySettings mte3;
    uint32_t vector_queue_depth;
    VectorSettings vector;
    Limits limits;
};

}  // namespace davsim::model
