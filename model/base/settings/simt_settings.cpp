#include "model/base/settings/simt_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace davsim::model {

SimtSettings::SimtSettings(const Config& config) {
    const auto count = [&](const std::string& key, int64_t least, int64_t most) {
        return static_cast<uint32_t>(config.integer("simt." + key, least, most));
    };
    const auto power_of_two = [&](const std::string& key, int64_t least, int64_t most) {
        const uint32_t value = count(key, least, most);
        if (std::has_single_bit(value)) return value;
        throw ConfigError(config.figures().at("simt." + key).origin,
                          fmt::format("'simt.{}' must be a power of two, not {}", key, value));
    };
    const auto cycles = [&](const std::string& key) { return config.number("simt." + key, 0, 1e6); };

    most_threads = count("most_threads", 1, 1 << 14);
    default_bound = count("default_bound", 1, 1 << 14);
    register_file = count("register_bytes", 1 << 16, 1 << 24) / sizeof(uint32_t);
    most_registers = count("most_registers", 1, 4096);
    registers_per_value = config.number("simt.registers_per_value", 0, 100);
    stack_bytes = count("stack_bytes", 0, 1 << 24);
    call_bytes = count("call_bytes", 0, 4096);

    schedulers = count("schedulers", 1, 64);
    start_cycles = cycles("start_cycles");
    warp_start_cycles = cycles("warp_start_cycles");
    dependent_cycles = config.number("simt.dependent_cycles", 1, 1e6);
    barrier_cycles = cycles("barrier_cycles");
    exchange_latency = cycles("exchange_latency");
    reduction_latency = cycles("reduction_latency");
    slots = {cycles("slots.simple"),  cycles("slots.wide"),        cycles("slots.wide_multiply"),
             cycles("slots.divide"),  cycles("slots.wide_divide"), cycles("slots.float_divide"),
             cycles("slots.special"), cycles("slots.convert"),     cycles("slots.stack")};

    ub = {.banks = power_of_two("ub.banks", 1, 256),
          .bank_bytes = power_of_two("ub.bank_bytes", 1, 256),
          .latency = cycles("ub.latency"),
          .pass_cycles = cycles("ub.pass_cycles"),
          .atomic_cycles = cycles("ub.atomic_cycles")};
    cache = {.least_bytes = count("cache.least_bytes", 4096, 1 << 20),
             .most_bytes = count("cache.most_bytes", 4096, 1 << 20),
             .line_bytes = power_of_two("cache.line_bytes", 32, 4096),
             .widest_access = power_of_two("cache.widest_access", 4, 32),
             .hit_latency = cycles("cache.hit_latency"),
             .hit_cycles = cycles("cache.hit_cycles"),
             .miss_latency = cycles("cache.miss_latency"),
             .miss_cycles = cycles("cache.miss_cycles"),
             .first_miss_latency = cycles("cache.first_miss_latency"),
             .store_cycles = cycles("cache.store_cycles"),
             .narrow_store_cycles = cycles("cache.narrow_store_cycles"),
             .wide_store_cycles = cycles("cache.wide_store_cycles")};
    atomics = {.line_cycles = cycles("atomics.line_cycles"),
               .request_cycles = cycles("atomics.request_cycles"),
               .posted_line_cycles = cycles("atomics.posted_line_cycles"),
               .posted_repeat_cycles = cycles("atomics.posted_repeat_cycles")};
}

uint32_t SimtSettings::registers_of(const isa::ThreadFunction& function) const {
    if (function.most_registers != 0) return std::min(function.most_registers, most_registers);
    const uint32_t bound = std::min(function.most_threads != 0 ? function.most_threads : default_bound, most_threads);
    return std::min(register_file / std::bit_ceil(bound), most_registers);
}

std::optional<std::string> SimtSettings::why_too_many(const isa::ThreadFunction& function, uint64_t threads) const {
    const auto beyond = [&](uint32_t most, std::string_view what) -> std::optional<std::string> {
        if (threads <= most) return std::nullopt;
        return fmt::format("a block has {} threads, and {} allows {}", threads, what, most);
    };
    if (threads > most_threads) return beyond(most_threads, "the chip");
    if (function.most_threads != 0) return beyond(function.most_threads, "its __launch_bounds__");
    if (function.most_registers == 0) return beyond(default_bound, "a function without __launch_bounds__");
    return beyond(register_file / std::bit_ceil(registers_of(function)), "its __maxnreg__");
}

}  // namespace davsim::model
