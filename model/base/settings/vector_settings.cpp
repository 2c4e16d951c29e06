// Reads and checks the vector unit's figures.
#include "model/base/settings/vector_settings.h"

#include <bit>
#include <string>

namespace davsim::model {
namespace {

constexpr uint32_t kMostEntries = 4096;
constexpr uint32_t kMostUnits = 8;
constexpr uint32_t kLongestOverhead = 1'000'000;

uint32_t figure(const Config& config, const std::string& key, uint32_t least, uint32_t most) {
    return static_cast<uint32_t>(config.integer(key, least, most));
}

uint32_t power_of_two(const Config& config, const std::string& key, uint32_t least, uint32_t most) {
    const uint32_t value = figure(config, key, least, most);
    if (!std::has_single_bit(value)) {
        throw ConfigError(config.figures().at(key).origin, key + " should be a power of two");
    }
    return value;
}

BarrierSettings read_barrier(const Config& config, const std::string& table) {
    // Three of them may add up to one delay.
    const auto cycles = [&](const char* key, uint32_t least) {
        return figure(config, table + key, least, kLongestDelay / 2);
    };
    return {.issue_cycles = cycles(".issue_cycles", 0),
            .gap_cycles = cycles(".gap_cycles", 0),
            .release_cycles = cycles(".release_cycles", 1),
            .retire_cycles = cycles(".retire_cycles", 1),
            .resume_cycles = cycles(".resume_cycles", 1)};
}

}  // namespace

VectorSettings::VectorSettings(const Config& config)
    : startup_cycles(figure(config, "vector.startup_cycles", 0, kLongestOverhead)),
      drain_cycles(figure(config, "vector.drain_cycles", 0, kLongestOverhead)),
      overlap_cycles(figure(config, "vector.overlap_cycles", 0, kLongestOverhead)),
      dispatch{.width = figure(config, "vector.dispatch.width", 1, kMostEntries),
               .cycles_to_compute = figure(config, "vector.dispatch.cycles_to_compute", 2, kLongestDelay),
               .cycles_to_access = figure(config, "vector.dispatch.cycles_to_access", 1, kLongestDelay),
               .shared_queue = figure(config, "vector.dispatch.shared_queue", 1, kMostEntries),
               .load_queue = figure(config, "vector.dispatch.load_queue", 1, kMostEntries),
               .queue_release_cycles = figure(config, "vector.dispatch.queue_release_cycles", 1, kLongestDelay)},
      loop{.entry_cycles = figure(config, "vector.loop.entry_cycles", 0, kLongestDelay),
           .inner_interval = figure(config, "vector.loop.inner_interval", 0, kLongestDelay),
           .exit_cycles = figure(config, "vector.loop.exit_cycles", 0, kLongestDelay),
           .software_cycles = figure(config, "vector.loop.software_cycles", 0, kLongestDelay)},
      registers{.usable_vectors = figure(config, "vector.registers.usable_vectors", 0, kMostEntries),
                .predicates = figure(config, "vector.registers.predicates", 1, kMostEntries),
                .release_cycles = figure(config, "vector.registers.release_cycles", 1, kLongestDelay),
                .least_forwarding = figure(config, "vector.registers.least_forwarding", 2, kLongestDelay),
                .align_forwarding = figure(config, "vector.registers.align_forwarding", 1, kLongestDelay)},
      units{.count = figure(config, "vector.units.count", 1, kMostUnits),
            .queue = figure(config, "vector.units.queue", 1, kMostEntries),
            .in_flight = figure(config, "vector.units.in_flight", 1, kLongestDelay)},
      ports{.loads = figure(config, "vector.ports.loads", 1, kMostUnits),
            .stores = figure(config, "vector.ports.stores", 1, kMostUnits),
            .ub_slots = figure(config, "vector.ports.ub_slots", 1, 2 * kMostUnits)},
      barrier_after_loads(read_barrier(config, "vector.barrier.after_loads")),
      barrier_after_stores(read_barrier(config, "vector.barrier.after_stores")),
      // At most 64 banks in all, so that a set of them fits in a word.
      banks{.row_bytes = power_of_two(config, "ub.banks.row_bytes", 8, isa::kRegisterBytes),
            .groups = power_of_two(config, "ub.banks.groups", 1, 16),
            .banks_per_group = power_of_two(config, "ub.banks.banks_per_group", 1, 4),
            .group_reads = figure(config, "ub.banks.group_reads", 1, 4),
            .group_writes = figure(config, "ub.banks.group_writes", 1, 4),
            .queued_banks = figure(config, "ub.banks.queued_banks", 0, 64)},
      instructions(config) {}

}  // namespace davsim::model
