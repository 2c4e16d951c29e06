#include "model/observers/checks/stale_bytes.h"

#include <algorithm>

namespace davsim::model {
namespace {

bool spans_meet(const isa::Region& a, const isa::Region& b) {
    return a.memory.space == b.memory.space && a.address < b.address + b.extent() && b.address < a.address + a.extent();
}

bool comes_to(const isa::Footprint& footprint, const isa::Region& region) {
    const auto meets = [&](const isa::Region& other) { return spans_meet(region, other); };
    return std::ranges::any_of(footprint.writes, meets) || std::ranges::any_of(footprint.reads, meets);
}

uint64_t bytes_in_all_runs(const isa::Region& region) {
    uint64_t bytes = region.bytes;
    for (const isa::Region::Repeat& repeat : region.repeats) bytes *= repeat.count;
    return bytes;
}

}  // namespace

StaleBytes::StaleBytes(const CheckContext& context, Poison& poison)
    : gm_(context.gm),
      poison_(poison),
      enabled_(context.launch.changes_memory()),
      cores_(context.cores()),
      shared_(context.launch.uses_cubes() ? size_t{context.settings.clusters} * MemoryId::kPerCluster : 0) {}

void StaleBytes::start_block(CoreId core) { cores_[core.index()] = {}; }

void StaleBytes::noted(const BufferNoted& event) {
    CoreState& core = cores_[event.core.index()];
    if (note_of(event) == isa::BufferNote::Released) core.fresh.clear();
    if (note_of(event) != isa::BufferNote::Allocated || !enabled_) return;
    const NotedTensor tensor(event);
    // Both kinds of core may hold a queue, but a memory is only one's own.
    const bool own = tensor.space >= isa::Space::UB && event.core.is_cube != (tensor.space == isa::Space::UB);
    if (!own || tensor.end <= tensor.address) return;
    const isa::Region region{{tensor.space}, tensor.address, tensor.end - tensor.address};
    // One that nothing has come to, or will, since it was last taken needs no second entry.
    std::erase_if(core.fresh, [&](const Fresh& old) {
        return spans_meet(old.region, region) && std::ranges::none_of(core.pending, [&](const Pending& later) {
                   return later.number >= old.first_command && comes_to(*later.footprint, old.region);
               });
    });
    core.fresh.push_back({region, core.issued, event.site});
}

void StaleBytes::issued(const Issued& event) {
    CoreState& core = cores_[event.pipe.core.index()];
    if (const isa::Operation* operation = event.command.operation()) {
        core.pending.push_back({core.issued++, event.pipe.pipe, &operation->footprint});
    } else if (const auto* call = std::get_if<VectorCall>(&event.command.action)) {
        core.pending.push_back({core.issued++, event.pipe.pipe, &call->function->reach});
    } else if (std::holds_alternative<ThreadsCall>(event.command.action)) {
        static const isa::Footprint kAllOfUb{{}, {{{isa::Space::UB}, 0, UINT32_MAX}}};
        core.pending.push_back({core.issued++, event.pipe.pipe, &kAllOfUb});
    }
}

template <typename Touches>
void StaleBytes::settle(CoreId core, uint64_t number, Touches touches) {
    CoreState& state = cores_[core.index()];
    std::erase_if(state.fresh, [&](const Fresh& fresh) {
        const isa::Region& region = fresh.region;
        if (number < fresh.first_command || !touches(region)) return false;
        const bool still_in_use = std::ranges::any_of(state.pending, [&](const Pending& earlier) {
            return earlier.number < fresh.first_command && comes_to(*earlier.footprint, region);
        });
        const bool shared = !shared_.empty() && shared_[MemoryId(core, region.memory).index].any_in(
                                                    region.address, region.address + region.bytes);
        if (!still_in_use && !shared) poison_.make_stale({core, isa::Pipe::S}, fresh.site, region);
        return true;
    });
}

void StaleBytes::scalar_access(CoreId core, const isa::Region& region, bool writes) {
    if (region.memory.space != isa::Space::UB) return;
    settle(core, UINT64_MAX, [&](const isa::Region& fresh) { return spans_meet(fresh, region); });
    if (writes) forget_loads(core, region.address, region.address + region.bytes, [](const Load&) { return false; });
}

void StaleBytes::operation_finishes(PipeId pipe, const isa::Site* site, const isa::Operation& operation) {
    std::vector<Pending>& pending = cores_[pipe.core.index()].pending;
    const auto own = std::ranges::find(pending, pipe.pipe, &Pending::pipe);
    settle(pipe.core, own->number, [&](const isa::Region& fresh) { return comes_to(operation.footprint, fresh); });
    pending.erase(own);

    if (operation.work.path == isa::Path::GmToUb && operation.footprint.writes.size() == 1 &&
        !operation.footprint.reads.empty())
        return follow_load(pipe, site, operation);
    for (const isa::Region& region : operation.footprint.writes) {
        const uint64_t end = region.address + region.extent();
        const bool in_ub = region.memory.space == isa::Space::UB;
        const bool foreign = pipe.core.is_cube ? in_ub : region.memory.space == isa::Space::L1;
        if (foreign && !shared_.empty())
            shared_[MemoryId(pipe.core, region.memory).index].assign(region.address, end, true);
        if (!in_ub) continue;
        const CoreId owner = foreign ? CoreId::vector(pipe.core.cluster, region.memory.sub_block) : pipe.core;
        forget_loads(owner, region.address, end, [](const Load&) { return false; });
    }
}

// A shorter load from the same allocation to the same place is the last tile of a loop. One from another allocation may
// be laid over the first on purpose, as data over its padding.
void StaleBytes::follow_load(PipeId pipe, const isa::Site* site, const isa::Operation& operation) {
    const GlobalMemory::Allocation* source = gm_.find(operation.footprint.reads.front().address);
    const Load load{operation.footprint.writes.front(), source != nullptr ? source->address : 0};
    const uint64_t address = load.region.address;
    std::map<uint64_t, Load>& loads = cores_[pipe.core.index()].loads;
    forget_loads(pipe.core, address, address + load.region.extent(),
                 [&](const Load& old) { return old.region.address == address; });
    Load& last = loads.try_emplace(address, load).first->second;
    if (enabled_ && last.allocation == load.allocation &&
        bytes_in_all_runs(load.region) < bytes_in_all_runs(last.region))
        poison_.make_stale(pipe, site, last.region);
    last = load;
}

template <typename Keep>
void StaleBytes::forget_loads(CoreId core, uint64_t begin, uint64_t end, Keep keep) {
    std::map<uint64_t, Load>& loads = cores_[core.index()].loads;
    auto load = loads.upper_bound(begin);
    if (load != loads.begin()) --load;
    while (load != loads.end() && load->first < end) {
        const bool hit = load->first + load->second.region.extent() > begin && !keep(load->second);
        load = hit ? loads.erase(load) : std::next(load);
    }
}

// With nothing issued to V, it is a function that is still being recorded, and that may come to anything.
void StaleBytes::vector_function_executes(CoreId core) {
    const std::vector<Pending>& pending = cores_[core.index()].pending;
    const auto own = std::ranges::find(pending, isa::Pipe::V, &Pending::pipe);
    if (own == pending.end()) return settle(core, UINT64_MAX, [](const isa::Region&) { return true; });
    settle(core, own->number, [&](const isa::Region& fresh) { return comes_to(*own->footprint, fresh); });
}

void StaleBytes::vector_function_finished(CoreId core, const VectorAccesses& accesses) {
    std::vector<Pending>& pending = cores_[core.index()].pending;
    pending.erase(std::ranges::find(pending, isa::Pipe::V, &Pending::pipe));
    // What is worked on in place is still that round's data.
    const auto is_read = [&](const Load& load) {
        return std::ranges::any_of(accesses.reads,
                                   [&](const VectorAccesses::Run& run) { return run.address == load.region.address; });
    };
    for (const VectorAccesses::Run& run : accesses.writes)
        forget_loads(core, run.address, uint64_t{run.address} + run.bytes, is_read);
}

}  // namespace davsim::model
