// Scalar loads and stores.
#include <bit>
#include <cstring>

#include "model/scalar/scalar_unit.h"

namespace davsim::model {

using isa::Space;

void ScalarUnit::move(Place to, Place from, uint64_t bytes) {
    if (bytes == 0) return;
    const std::byte* source = reach(from, bytes, Access::Read);
    if (to.space == Space::UB && recorder_.recording()) return record_stores(to.address, {source, bytes});
    std::memmove(reach(to, bytes, Access::Write), source, bytes);
}

void ScalarUnit::fill(Place to, std::byte value, uint64_t bytes) {
    if (bytes == 0) return;
    if (to.space == Space::UB && recorder_.recording()) {
        check(to, bytes, Access::Write);
        return record_stores(to.address, std::vector(bytes, value));
    }
    std::fill_n(reach(to, bytes, Access::Write), bytes, value);
}

// No other core runs between this and the access itself, which is all that makes it atomic.
void* ScalarUnit::atomic(Place place, uint64_t bytes) {
    if (recorder_.recording())
        throw isa::Fault(isa::FaultKind::IllegalInstruction, "a vector function cannot make atomic accesses");
    cache_.invalidate(place.address);
    return reach(place, bytes, Access::Atomic);
}

std::byte* ScalarUnit::reach(Place place, uint64_t bytes, Access access) {
    const bool polls = std::exchange(polling_, false);
    if (place.space <= Space::GM) {
        auto* const local = reinterpret_cast<std::byte*>(place.address);
        if (place.space == Space::Local || local_.on_stack(place.address, bytes)) return local;
        const bool in_gm = core_.chip.gm.memory().find(isa::without_hint(place.address)) != nullptr;
        if (place.space == Space::Unknown && !in_gm && local_.holds(place.address, bytes)) return local;
        place.space = Space::GM;
        place.address = isa::without_hint(place.address);
    }
    check(place, bytes, access);
    if (place.auto_synchronised && !recorder_.recording()) wait_for_conflicts(place, bytes, access);
    const bool cached =
        place.space != Space::GM || (std::exchange(uncached_address_, 0) != place.address && access != Access::Atomic);
    const Access kind = polls ? Access::Poll : access;
    if (profiler_ && !recorder_.recording()) {
        profiler_->accessed(core_.id, {site_, place.space, kind, place.auto_synchronised, place.address, bytes});
    }
    for (const Access part : {Access::Read, Access::Write}) {
        if (access != part && access != Access::Atomic) continue;
        place.space == Space::GM ? spend_in_gm(place.address, bytes, part, cached) : spend_on_chip(part);
    }

    const isa::Region region{{place.space}, place.address, bytes};
    if (recorder_.recording() && place.space == Space::UB) {
        core_.chip.checkers.read_in_vector_function(core_.id, site_, region);
    } else {
        core_.chip.checkers.scalar_access(core_.id, site_, region, kind, place.auto_synchronised, cached);
    }
    core_.chip.data.catch_up();
    return core_.memories.at({place.space}, place.address);
}

void ScalarUnit::check(Place place, uint64_t bytes, Access access) const {
    const bool own_ub = place.space == Space::UB && !core_.id.is_cube;
    if (!own_ub && place.space != Space::GM && place.space != Space::SSBuffer) {
        throw isa::Fault(isa::FaultKind::IllegalInstruction,
                         fmt::format("a {} core's scalar code cannot reach {}", core_.id.kind(), name_of(place.space)));
    }
    core_.memories.check({place.space}, place.address, bytes,
                         {"scalar code", access == Access::Read ? "reads" : "writes"});
}

void ScalarUnit::spend_on_chip(Access access) {
    // Inside a vector function the read is V's, and sees all that V did before it.
    if (recorder_.recording()) return execute_recording();
    spend(access == Access::Read ? settings_.scalar.ub_latency : settings_.scalar.issue_cycles);
    catch_up();
}

void ScalarUnit::spend_in_gm(uint64_t address, uint64_t bytes, Access access, bool cached) {
    const ScalarSettings& scalar = settings_.scalar;
    if (access == Access::Write) {
        // Stores to one line share an entry of the store buffer.
        const uint64_t line = address / scalar.cache_line_bytes;
        spend(std::exchange(stored_line_, line) == line ? scalar.cache_hit_latency : scalar.gm_store_cycles);
        stores_done_ = now() + lead() + scalar.gm_store_latency;
    } else if (!cached) {
        spend(scalar.cache_miss_latency);
    } else if (const uint64_t misses = cache_.load(address, bytes); misses > 0) {
        // A load in a loop is taken to need the value before it. Different loads in a row are not.
        if (site_ == missing_site_) spare_misses_ = 0;
        missing_site_ = site_;
        for (uint64_t miss = 0; miss < misses; ++miss, --spare_misses_) {
            spend(spare_misses_ > 0 ? scalar.cache_hit_latency : scalar.cache_miss_latency);
            if (spare_misses_ == 0) spare_misses_ = scalar.overlapped_misses;
        }
    } else {
        // A card would see no other core's write here, so they need not run first.
        spend(scalar.cache_hit_latency);
        read_cached_gm_ = true;
        return;
    }
    catch_up();
}

void ScalarUnit::wait_for_stores() {
    spend(stores_done_ - std::min(stores_done_, now() + lead()));
    stored_line_ = 0;
    catch_up();
}

void ScalarUnit::record_stores(uint64_t to, std::span<const std::byte> data) {
    constexpr std::array kTypes = {isa::Type::U8, isa::Type::U16, isa::Type::U32, isa::Type::U64};
    while (!data.empty()) {
        const int order = std::min({3, std::countr_zero(to), static_cast<int>(std::bit_width(data.size())) - 1});
        const size_t bytes = size_t{1} << order;
        isa::VectorInstruction store{.op = isa::VectorOp::ScalarStore, .type = kTypes[order], .address = to};
        std::memcpy(&store.scalar, data.data(), bytes);
        record(store);
        to += bytes;
        data = data.subspan(bytes);
    }
}

}  // namespace davsim::model
