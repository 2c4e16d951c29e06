// Every figure that the model uses, checked once and in one place.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "isa/operation/operation.h"
#include "model/base/chip/cycles.h"
#include "model/base/chip/start.h"
#include "model/base/config/config.h"
#include "model/base/settings/vector_settings.h"

namespace davsim::model {

struct SimtSettings;

struct ScalarSettings {
    double ops_per_cycle;
    Cycles issue_cycles;
    Cycles vector_function_cycles;
    Cycles ub_latency;
    Cycles cache_hit_latency;
    Cycles cache_miss_latency;
    uint32_t overlapped_misses;
    Cycles gm_store_cycles;
    Cycles gm_store_latency;
    Cycles fetch_latency;
    uint32_t cache_bytes;
    uint32_t cache_line_bytes;
};

struct PathSettings {
    Cycles latency;
    Cycles least_cycles;
    double bytes_per_cycle;       // not for Mmad
    bool pays_for_bursts = true;  // with a request for each, and in whole sectors of GM
};

struct GmSettings {
    uint64_t bytes;
    uint64_t sector_bytes;
    uint64_t sectors_per_line;
    uint32_t outstanding_copies;
    uint32_t outstanding_requests;
    bool one_way_at_a_time;
    uint64_t l2_bytes;
    double l2_bytes_per_cycle;
    uint32_t l2_ways;
    Cycles hbm_latency;
    double hbm_bytes_per_cycle;
    double hbm_write_cost;
    double hbm_unread_cost;
};

// What a run leaves out to save the host's time.
enum class Skip { Nothing, Mmad, Values, Timing };

Skip skip_setting(const Config& config);

// Mmad does one block of side x side x depth in a cycle.
struct CubeSettings {
    uint32_t side;
    uint32_t depth_f32, depth_hf32, depth_b16, depth_b8, depth_b4;
    double fixpipe_elements_per_cycle;
    double strided_transpose_factor;
    double to_nz_bytes_per_cycle;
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
    Cycles launch_cycles;
    Cycles first_launch_cycles;
    Cycles dispatch_cycles;
    Cycles block_start_cycles;
    bool start_saturating;

    GmSettings gm;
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
    std::shared_ptr<const SimtSettings> simt;
    Limits limits;
    Skip skip;
    Start start;
    uint32_t host_threads;  // 0 for as many as the host has cores
};

}  // namespace davsim::model
