#include "model/hardware/scalar/load_store_unit.h"

#include <cstring>

namespace davsim::model {

using isa::Space;

LoadStoreUnit::LoadStoreUnit(IssueStage& issue, MemoryAccess& memory, VectorFrontEnd& vector, const LocalMemory& local)
    : issue_(issue),
      memory_(memory),
      vector_(vector),
      local_(local),
      settings_(issue.task().settings.scalar),
      cache_(settings_.cache_bytes, settings_.cache_line_bytes) {}

void LoadStoreUnit::move(ScalarAddress to, ScalarAddress from, uint64_t bytes) {
    if (bytes == 0) return;
    const std::byte* source = reach(from, bytes, AccessKind::Read);
    if (to.space == Space::UB && vector_.recording()) return vector_.record_stores(to.address, {source, bytes});
    std::memmove(reach(to, bytes, AccessKind::Write, {source, bytes}), source, bytes);
}

void LoadStoreUnit::fill(ScalarAddress to, std::byte value, uint64_t bytes) {
    if (bytes == 0) return;
    if (to.space == Space::UB && vector_.recording()) {
        check(to, bytes, AccessKind::Write);
        return vector_.record_stores(to.address, std::vector(bytes, value));
    }
    std::fill_n(reach(to, bytes, AccessKind::Write, {&value, 1}), bytes, value);
}

// No other core runs between this and the access itself, which is all that makes it atomic.
void* LoadStoreUnit::atomic(ScalarAddress at, uint64_t bytes) {
    if (vector_.recording())
        throw isa::Fault(isa::FaultKind::IllegalInstruction, "a vector function cannot make atomic accesses");
    cache_.invalidate(at.address);
    return reach(at, bytes, AccessKind::Atomic);
}

std::span<const std::byte> LoadStoreUnit::inspect(ScalarAddress at, uint64_t bytes) {
    const CoreId core = issue_.core();
    if (at.space == Space::GM) {
        at.address = isa::without_hint(at.address);
    } else if ((at.space == Space::UB) == core.is_cube) {
        throw isa::Fault(isa::FaultKind::IllegalInstruction,
                         fmt::format("a {} core cannot dump {}", core.kind(), name_of(at.space)));
    }
    if (bytes == 0) return {};
    memory_.check({at.space}, at.address, bytes, {"the dump", AccessKind::Read});
    return {memory_.settled({at.space}, at.address), bytes};
}

bool LoadStoreUnit::is_local(ScalarAddress at, uint64_t bytes) const {
    if (at.space == Space::Local || local_.on_stack(at.address, bytes)) return true;
    return at.space == Space::Unknown && issue_.task().gm.find(isa::without_hint(at.address)) == nullptr &&
           local_.holds(at.address, bytes);
}

std::byte* LoadStoreUnit::reach(ScalarAddress at, uint64_t bytes, AccessKind kind, std::span<const std::byte> stored) {
    const bool polls = take_poll();
    if (at.space <= Space::GM) {
        if (is_local(at, bytes)) return reinterpret_cast<std::byte*>(at.address);
        at.space = Space::GM;
        at.address = isa::without_hint(at.address);
    }
    check(at, bytes, kind);

    const Task& task = issue_.task();
    ScalarAccess access{issue_.site(), at.space, at.address, bytes, kind, at.auto_synchronised};
    if (at.auto_synchronised && !vector_.recording()) issue_.wait_for_conflicts(access);
    if (at.space == Space::GM)
        access.cached = std::exchange(uncached_address_, 0) != at.address && kind != AccessKind::Atomic;
    if (polls) access.kind = AccessKind::Poll;
    if (!vector_.recording()) task.tell(ScalarAccessIssued{issue_.core(), access});
    for (const AccessKind part : {AccessKind::Read, AccessKind::Write}) {
        if (kind != part && kind != AccessKind::Atomic) continue;
        at.space == Space::GM ? spend_in_gm(access, part) : spend_on_chip(part);
    }

    if (vector_.recording() && at.space == Space::UB) {
        task.tell(ReadInVectorFunction{issue_.core(), access});
    } else {
        task.tell(ScalarAccessed{task.now(), issue_.core(), access, stored});
    }
    return memory_.settled({at.space}, at.address);
}

void LoadStoreUnit::check(ScalarAddress at, uint64_t bytes, AccessKind kind) const {
    const CoreId core = issue_.core();
    const bool own_ub = at.space == Space::UB && !core.is_cube;
    if (!own_ub && at.space != Space::GM && at.space != Space::SSBuffer) {
        throw isa::Fault(isa::FaultKind::IllegalInstruction,
                         fmt::format("a {} core's scalar code cannot reach {}", core.kind(), name_of(at.space)));
    }
    memory_.check({at.space}, at.address, bytes, {"scalar code", kind});
}

void LoadStoreUnit::spend_on_chip(AccessKind kind) {
    // Inside a vector function the read is V's, and sees all that V did before it.
    if (vector_.recording()) return vector_.execute_recording();
    issue_.spend(kind == AccessKind::Read ? settings_.ub_latency : settings_.issue_cycles);
    issue_.catch_up();
}

void LoadStoreUnit::spend_in_gm(const ScalarAccess& access, AccessKind part) {
    issue_.visit_gm(access.address, access.kind);
    if (part == AccessKind::Write) {
        // Stores to one line share an entry of the store buffer.
        const uint64_t line = access.address / settings_.cache_line_bytes;
        issue_.spend(std::exchange(stored_line_, line) == line ? settings_.cache_hit_latency
                                                               : settings_.gm_store_cycles);
        stores_done_ = issue_.own_time() + settings_.gm_store_latency;
    } else if (!access.cached) {
        issue_.spend(settings_.cache_miss_latency);
    } else if (const uint64_t misses = cache_.load(access.address, access.bytes); misses > 0) {
        spend_on_misses(misses);
    } else {
        // A card would see no other core's write here, so they need not run first.
        issue_.spend(settings_.cache_hit_latency);
        hit_cache_ = true;
        return;
    }
    issue_.catch_up();
}

// A load in a loop is taken to need the value before it, and so is one after a command. Different loads in a row are
// not.
void LoadStoreUnit::spend_on_misses(uint64_t misses) {
    if (issue_.site() == missing_site_ || issue_.pushes() != pushes_at_miss_) spare_misses_ = 0;
    missing_site_ = issue_.site();
    pushes_at_miss_ = issue_.pushes();
    for (uint64_t miss = 0; miss < misses; ++miss, --spare_misses_) {
        issue_.spend(spare_misses_ > 0 ? settings_.cache_hit_latency : settings_.cache_miss_latency);
        if (spare_misses_ == 0) spare_misses_ = settings_.overlapped_misses;
    }
}

void LoadStoreUnit::flush(std::optional<uint64_t> address) {
    address ? cache_.invalidate(*address) : cache_.clear();
    issue_.task().tell(CacheFlushed{issue_.core(), address});
}

void LoadStoreUnit::discard() {
    cache_.clear();
    issue_.task().tell(CacheDiscarded{issue_.core(), issue_.site()});
}

void LoadStoreUnit::data_barrier() {
    issue_.spend(settings_.gm_store_cycles);
    wait_for_stores();
    issue_.task().tell(ScalarStoresFinished{issue_.core()});
}

void LoadStoreUnit::wait_for_stores() {
    issue_.spend(stores_done_ - std::min(stores_done_, issue_.own_time()));
    stored_line_ = 0;
    issue_.catch_up();
}

}  // namespace davsim::model
