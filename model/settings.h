// Every figure that the model uses, checked once and in one place.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "isa/operation.h"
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

struct PathSettings {
    Cycles latency;
    Cycles least_cycles;
    double bytes_per_cycle;  // not for Mmad
};

// Mmad does one block of side x side x depth in a cycle.
struct CubeSettings {
    uint32_t side;
    uint32_t depth_f32, depth_hf32, depth_b16, depth_b8, depth_b4;
    double fixpipe_elements_per_cycle;
    double strided_transpose_factor;
};

struct Limits {
    static constexpr uint32_t kLongestVectorFunction = 8'000'000;  // what a register handle can name

    uint64_t loop_iterations;
    Cycles block_cycles;
    uint32_t vector_function_instructions;
    uint64_t advice_instructions;
};

struct Settings {
    // Throws ConfigError for a figure that is absent or out of range.
    explicit Settings(const Config& config);

    const PathSettings& path(isa::Path which) const { return paths[static_cast<size_t>(which)]; }

    double clock_mhz;
    double system_counter_mhz;
    uint32_t clusters;
    uint32_t most_blocks;
    Cycles block_start_cycles;
    bool start_saturating;

    uint64_t gm_bytes;
    double gm_bytes_per_cycle;
    uint32_t gm_line_bytes;
    std::map<isa::Space, uint32_t> memory_bytes;
    uint32_t reserved_ub_bytes;

    uint32_t flag_ids;
    uint32_t buffer_ids;
    uint32_t most_counts;
    Cycles flag_latency;
    Cycles cross_core_latency;
    Cycles intra_block_latency;

    std::map<isa::Pipe, uint32_t> queue_depths;
    ScalarSettings scalar;
    std::vector<PathSettings> paths;
    CubeSettings cube;
    VectorSettings vector;
    Limits limits;
};

}  // namespace davsim::model
