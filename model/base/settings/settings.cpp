#include "model/base/settings/settings.h"

#include <algorithm>
#include <string>

#include "model/base/chip/paths.h"
#include "model/base/settings/simt_settings.h"

namespace davsim::model {
namespace {

constexpr int64_t kMostCycles = 1'000'000;
constexpr int64_t kMostQueued = 4096;
constexpr int64_t kMostOfALimit = int64_t{1} << 60;

ScalarSettings scalar_settings(const Config& config) {
    const auto cycles = [&](const char* key) { return static_cast<Cycles>(config.integer(key, 0, kMostCycles)); };
    return {
        .ops_per_cycle = config.number("scalar.ops_per_cycle", 0.01, 1000),
        .issue_cycles = cycles("scalar.issue_cycles"),
        .vector_function_cycles = cycles("scalar.vector_function_cycles"),
        .ub_latency = cycles("scalar.ub_latency"),
        .cache_hit_latency = cycles("scalar.cache_hit_latency"),
        .cache_miss_latency = cycles("scalar.cache_miss_latency"),
        .overlapped_misses = static_cast<uint32_t>(config.integer("scalar.overlapped_misses", 1, kMostQueued)),
        .gm_store_cycles = cycles("scalar.gm_store_cycles"),
        .gm_store_latency = cycles("scalar.gm_store_latency"),
        .fetch_latency = cycles("scalar.fetch_latency"),
        .cache_bytes = static_cast<uint32_t>(config.integer("scalar.cache_bytes", 4096, 1 << 24)),
        .cache_line_bytes = static_cast<uint32_t>(config.integer("scalar.cache_line_bytes", 1, 4096)),
    };
}

GmSettings gm_settings(const Config& config) {
    const auto places = [&](const char* key) { return static_cast<uint32_t>(config.integer(key, 1, 1 << 30)); };
    return {
        .bytes = static_cast<uint64_t>(config.integer("gm.bytes", 1, int64_t{1} << 46)),
        .sector_bytes = static_cast<uint64_t>(config.integer("gm.line_bytes", 1, 4096)),
        .sectors_per_line = static_cast<uint64_t>(config.integer("gm.lines_per_request", 1, 8)),
        .outstanding_copies = places("gm.outstanding_copies"),
        .outstanding_requests = places("gm.outstanding_requests"),
        .one_way_at_a_time = config.flag("gm.one_way_at_a_time"),
        .l2_bytes = static_cast<uint64_t>(config.integer("l2.bytes", 0, UINT32_MAX)),
        .l2_bytes_per_cycle = config.number("l2.bytes_per_cycle", 0.01, 1e6),
        .l2_ways = static_cast<uint32_t>(config.integer("l2.ways", 1, 64)),
        .hbm_latency = static_cast<Cycles>(config.integer("gm.latency", 0, kMostCycles)),
        .hbm_bytes_per_cycle = config.number("gm.bytes_per_cycle", 0.01, 1e6),
        .hbm_write_cost = config.number("gm.write_cost", 0.01, 100),
        .hbm_unread_cost = config.number("gm.unread_cost", 0, 1),
    };
}

std::vector<PathSettings> path_settings(const Config& config) {
    std::vector<PathSettings> paths;
    for (const PathInfo& row : path_table()) {
        const std::string table(row.key);
        paths.push_back({
            .latency = static_cast<Cycles>(config.integer(table + ".latency", 0, kMostCycles)),
            .least_cycles = static_cast<Cycles>(config.integer(table + ".least_cycles", 1, kMostCycles)),
            .bytes_per_cycle = row.path == isa::Path::Mmad ? 0 : config.number(table + ".bytes_per_cycle", 0.01, 1e6),
        });
    }
    return paths;
}

CubeSettings cube_settings(const Config& config) {
    const auto size = [&](const char* key) { return static_cast<uint32_t>(config.integer(key, 1, 4096)); };
    return {
        .side = size("mmad.side"),
        .depth_f32 = size("mmad.depth_f32"),
        .depth_hf32 = size("mmad.depth_hf32"),
        .depth_b16 = size("mmad.depth_b16"),
        .depth_b8 = size("mmad.depth_b8"),
        .depth_b4 = size("mmad.depth_b4"),
        .fixpipe_elements_per_cycle = config.number("fixpipe.elements_per_cycle", 0.01, 1e6),
        .strided_transpose_factor = config.number("fixpipe.strided_transpose_factor", 1, 1000),
        .to_nz_bytes_per_cycle = config.number("gm_to_l1.to_nz_bytes_per_cycle", 0.01, 1e6),
    };
}

std::map<isa::Space, uint32_t> memory_sizes(const Config& config) {
    const auto size = [&](const std::string& name) { return config.integer("memory." + name, 1024, 1 << 21); };
    using enum isa::Space;
    return {{UB, size("ub")},
            {L1, size("l1")},
            {L0A, size("l0a")},
            {L0B, size("l0b")},
            {L0C, size("l0c")},
            {L0AScales, size("mx_scales")},
            {L0BScales, size("mx_scales")},
            {BiasTable, size("bias_table")},
            {FixpipeBuffer, size("fixpipe_buffer")},
            {SSBuffer, size("scalar_buffer")}};
}

std::map<isa::Pipe, uint32_t> queue_sizes(const Config& config) {
    const auto size = [&](const std::string& name) { return config.integer("queue." + name, 1, kMostQueued); };
    using enum isa::Pipe;
    return {{V, size("v")},       {M, size("m")},       {MTE1, size("mte1")},
            {MTE2, size("mte2")}, {MTE3, size("mte3")}, {FIX, size("fix")}};
}

Limits limit_settings(const Config& config) {
    return {
        .loop_iterations = static_cast<uint64_t>(config.integer("limits.loop_iterations", 1024, kMostOfALimit)),
        .block_cycles = static_cast<Cycles>(config.integer("limits.block_cycles", 1, kMostOfALimit)),
        .vector_function_instructions = static_cast<uint32_t>(
            config.integer("limits.vector_function_instructions", 1, Limits::kLongestVectorFunction)),
        .advice_instructions = static_cast<uint64_t>(config.integer("limits.advice_instructions", 0, 1 << 30)),
    };
}

// The names are in the order of the enumerators.
template <typename Choice>
Choice choice_of(const Config& config, std::string_view key, const std::vector<std::string_view>& names) {
    return static_cast<Choice>(std::ranges::find(names, config.choice(key, names)) - names.begin());
}

}  // namespace

Skip skip_setting(const Config& config) {
    return choice_of<Skip>(config, "run.skip", {"nothing", "mmad", "values", "timing"});
}

Settings::Settings(const Config& config)
    : clock_mhz(config.number("chip.clock", 1, 1e6)),
      system_counter_mhz(config.number("chip.system_counter", 1, 1e6)),
      clusters(config.integer("chip.clusters", 1, 256)),
      most_blocks(config.integer("launch.most_blocks", 1, 1 << 24)),
      launch_cycles(config.integer("launch.start_cycles", 0, kMostCycles)),
      first_launch_cycles(config.integer("launch.first_cycles", 0, kMostCycles)),
      dispatch_cycles(config.integer("launch.dispatch_cycles", 0, kMostCycles)),
      block_start_cycles(config.integer("launch.block_start_cycles", 0, kMostCycles)),
      start_saturating(config.flag("launch.start_saturating")),
      gm(gm_settings(config)),
      memory_bytes(memory_sizes(config)),
      reserved_ub_bytes(config.integer("memory.ub_reserved", 0, 1 << 21)),
      flag_ids(config.integer("sync.flag_ids", 1, 256)),
      buffer_ids(config.integer("sync.buffer_ids", 1, 256)),
      most_counts(config.integer("sync.most_counts", 1, 1 << 16)),
      flag_latency(config.integer("sync.flag_latency", 0, kMostCycles)),
      cross_core_latency(config.integer("sync.cross_core_latency", 0, kMostCycles)),
      intra_block_latency(config.integer("sync.intra_block_latency", 0, kMostCycles)),
      queue_depths(queue_sizes(config)),
      scalar(scalar_settings(config)),
      paths(path_settings(config)),
      cube(cube_settings(config)),
      vector(config),
      simt(std::make_shared<SimtSettings>(config)),
      limits(limit_settings(config)),
      skip(skip_setting(config)),
      start(choice_of<Start>(config, "run.start", {kStartNames.begin(), kStartNames.end()})),
      host_threads(config.integer("run.host_threads", 0, 1024)) {}

}  // namespace davsim::model
