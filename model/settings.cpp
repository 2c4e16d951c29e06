#include "model/settings.h"

#include <string>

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
        .gm_store_cycles = cycles("scalar.gm_store_cycles"),
        .cache_bytes = static_cast<uint32_t>(config.integer("scalar.cache_bytes", 4096, 1 << 24)),
        .cache_line_bytes = static_cast<uint32_t>(config.integer("scalar.cache_line_bytes", 1, 4096)),
    };
}

CopySettings copy_settings(const Config& config, const std::string& pipe) {
    return {
        .queue_depth = static_cast<uint32_t>(config.integer(pipe + ".queue_depth", 1, kMostQueued)),
        .latency = static_cast<Cycles>(config.integer(pipe + ".latency", 0, kMostCycles)),
        .least_cycles = static_cast<Cycles>(config.integer(pipe + ".least_cycles", 1, kMostCycles)),
        .bytes_per_cycle = config.number(pipe + ".bytes_per_cycle", 0.01, 1e6),
    };
}

Limits limit_settings(const Config& config) {
    return {
        .loop_iterations = static_cast<uint64_t>(config.integer("limits.loop_iterations", 1024, kMostOfALimit)),
        .block_cycles = static_cast<Cycles>(config.integer("limits.block_cycles", 1, kMostOfALimit)),
        .vector_function_instructions = static_cast<uint32_t>(
            config.integer("limits.vector_function_instructions", 1, Limits::kLongestVectorFunction)),
    };
}

}  // namespace

Settings::Settings(const Config& config)
    : clock_mhz(config.number("chip.clock", 1, 1e6)),
      system_counter_mhz(config.number("chip.system_counter", 1, 1e6)),
      vector_cores(config.integer("chip.vector_cores", 1, 1024)),
      most_blocks(config.integer("launch.most_blocks", 1, 1 << 24)),
      block_start_cycles(config.integer("launch.block_start_cycles", 0, kMostCycles)),
      start_saturating(config.flag("launch.start_saturating")),
      gm_bytes(config.integer("gm.bytes", 1, int64_t{1} << 46)),
      gm_bytes_per_cycle(config.number("gm.bytes_per_cycle", 0.01, 1e6)),
      ub_bytes(config.integer("ub.bytes", 1024, 1 << 21)),
      flag_ids(config.integer("sync.flag_ids", 1, 256)),
      buffer_ids(config.integer("sync.buffer_ids", 1, 256)),
      flag_latency(config.integer("sync.flag_latency", 0, kMostCycles)),
      scalar(scalar_settings(config)),
      mte2(copy_settings(config, "mte2")),
      mte3(copy_settings(config, "mte3")),
      vector_queue_depth(config.integer("vector.queue_depth", 1, kMostQueued)),
      vector(config),
      limits(limit_settings(config)) {}

}  // namespace davsim::model
