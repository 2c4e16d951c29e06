#include "model/hardware/simt/thread_ports.h"

#include <boost/container/static_vector.hpp>
#include <numeric>

namespace davsim::model {

ThreadPorts::ThreadPorts(const Task& task, MemoryAccess& memory, uint32_t cache_bytes)
    : task_(task), settings_(*task.settings.simt), memory_(memory) {
    cache_.reset(cache_bytes / settings_.cache.line_bytes);
}

ThreadPorts::Service ThreadPorts::serve(const Demand& demand, const Demands& of_warp, double now) {
    if (demand.space == isa::Space::UB) return serve_ub(demand, now);
    const std::span lines = of_warp.lines_of(demand);
    if (demand.action == WarpAction::Load) return load(demand, lines, now);
    if (demand.action == WarpAction::Store) return store(demand, lines, now);
    if (demand.action == WarpAction::Atomic) return update(demand, lines, of_warp.turns_of(demand), now);

    if (lines.empty()) cache_.reset(cache_.lines());
    for (const uint64_t line : lines) cache_.remove(line);
    const double taken = book(gm_free_, now, settings_.cache.hit_cycles * std::max<size_t>(lines.size(), 1));
    return {taken, taken};
}

ThreadPorts::Service ThreadPorts::serve_ub(const Demand& demand, double now) {
    const double each = demand.action == WarpAction::Atomic ? settings_.ub.atomic_cycles : settings_.ub.pass_cycles;
    const double taken = book(ub_free_, now, each * demand.transactions * demand.instructions);
    return {taken, demand.action == WarpAction::Store ? taken : taken + settings_.ub.latency};
}

ThreadPorts::Service ThreadPorts::load(const Demand& demand, std::span<const uint64_t> lines, double now) {
    const SimtSettings::Cache& cache = settings_.cache;
    const bool bypasses = (demand.flags & (isa::kAccessVolatile | isa::kAccessUncached)) != 0;
    boost::container::static_vector<uint64_t, isa::kWarpLanes> missing;
    double filled = 0;
    for (const uint64_t line : lines) {
        const double* since = bypasses ? nullptr : cache_.find(line);
        if (since == nullptr) missing.push_back(line);
        if (since != nullptr) filled = std::max(filled, *since);
    }
    const size_t hits = lines.size() * demand.instructions - missing.size();
    const double taken = book(gm_free_, now, cache.hit_cycles * hits + cache.miss_cycles * missing.size());
    if (!missing.empty()) {
        if (warm_at_ < 0) warm_at_ = taken + cache.first_miss_latency;
        const Transfer transfer = memory_.transfer_lines({{missing.data(), missing.size()}, cache.line_bytes, false});
        const double arrival = std::max({taken, warm_at_, static_cast<double>(task_.now() + transfer.through)}) +
                               cache.miss_latency + static_cast<double>(transfer.latency);
        for (const uint64_t line : missing) {
            if (!bypasses) cache_.add(line, arrival);
        }
        filled = std::max(filled, arrival);
    }
    return {taken, std::max(filled, taken + cache.hit_latency), static_cast<uint32_t>(missing.size())};
}

ThreadPorts::Service ThreadPorts::store(const Demand& demand, std::span<const uint64_t> lines, double now) {
    const SimtSettings::Cache& cache = settings_.cache;
    const double each = !demand.has_gaps || demand.bytes == 4 ? cache.store_cycles
                        : demand.bytes < 4                    ? cache.narrow_store_cycles
                                                              : cache.wide_store_cycles;
    const double taken = book(gm_free_, now, each * lines.size() * demand.instructions);
    const Transfer transfer = memory_.transfer_lines({lines, cache.line_bytes, true});
    // Stores are buffered for as long as a load would take, and beyond that L2 holds the warp up.
    const double done = std::max(taken, static_cast<double>(task_.now() + transfer.through));
    return {std::max(taken, done - cache.miss_latency), done};
}

ThreadPorts::Service ThreadPorts::update(const Demand& demand, std::span<const uint64_t> lines,
                                         std::span<const uint64_t> turns, double now) {
    const SimtSettings::Cache& cache = settings_.cache;
    const SimtSettings::Atomics& atomics = settings_.atomics;
    const bool posted = is_posted(demand);
    const uint64_t repeats = posted ? std::reduce(turns.begin(), turns.end()) - lines.size() : 0;
    const double start = std::max(gm_free_, now);
    const double taken =
        book(gm_free_, now, cache.store_cycles * lines.size() + atomics.posted_repeat_cycles * repeats);
    const Transfer transfer = memory_.transfer_lines({lines, cache.line_bytes, true});

    const auto origin = static_cast<double>(task_.now());
    double done = std::max(taken, origin + static_cast<double>(transfer.through));
    for (size_t at = 0; at < lines.size(); ++at) {
        cache_.remove(lines[at]);
        const auto count = static_cast<double>(turns[at]);
        const AtomicTurns work{lines[at] * cache.line_bytes, start - origin,
                               count * (posted ? atomics.posted_line_cycles : atomics.line_cycles),
                               posted ? 0 : count * atomics.request_cycles};
        done = std::max(done, origin + memory_.take_turns(work));
    }
    return {taken, (demand.flags & kAccessPosted) != 0 ? done : done + cache.miss_latency};
}

}  // namespace davsim::model
