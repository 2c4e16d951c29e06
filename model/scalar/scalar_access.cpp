// Scalar loads and stores.
#include <bit>
#include <cstring>

#include "model/scalar/scalar_unit.h"

namespace davsim::model {

using isa::Space;

void ScalarUnit::move(Space to_space, uint64_t to, Space from_space, uint64_t from, uint64_t bytes) {
    if (bytes == 0) return;
    const std::byte* source = reach(from_space, from, bytes, Access::Read);
    if (to_space == Space::UB && recorder_.recording()) return record_stores(to, {source, bytes});
    std::memmove(reach(to_space, to, bytes, Access::Write), source, bytes);
}

void ScalarUnit::fill(Space space, uint64_t to, std::byte value, uint64_t bytes) {
    if (bytes == 0) return;
    if (space == Space::UB && recorder_.recording()) {
        core_.ub.bytes(to, bytes, "scalar code writes");
        return record_stores(to, std::vector(bytes, value));
    }
    std::fill_n(reach(space, to, bytes, Access::Write), bytes, value);
}

// No other core runs between this and the access itself, which is all that makes it atomic.
void* ScalarUnit::atomic(Space space, uint64_t address, uint64_t bytes) {
    if (recorder_.recording())
        throw isa::Fault(isa::FaultKind::IllegalInstruction, "a vector function cannot make atomic accesses");
    cache_.invalidate(address);
    reach(space, address, bytes, Access::Read);
    return reach(space, address, bytes, Access::Write);
}

std::byte* ScalarUnit::reach(Space space, uint64_t address, uint64_t bytes, Access access) {
    if (space == Space::UB) return reach_ub(address, bytes, access);
    if (space > Space::UB) {
        throw isa::Fault(isa::FaultKind::IllegalInstruction, "a vector core's scalar code can reach only UB and GM");
    }
    if (space == Space::Local || local_.on_stack(address, bytes)) return reinterpret_cast<std::byte*>(address);
    const bool in_gm = core_.chip.gm.memory().find(isa::without_hint(address)) != nullptr;
    if (space == Space::Unknown && !in_gm && local_.holds(address, bytes)) return reinterpret_cast<std::byte*>(address);
    return reach_gm(isa::without_hint(address), bytes, access);
}

std::byte* ScalarUnit::reach_ub(uint64_t address, uint64_t bytes, Access access) {
    std::byte* place =
        core_.ub.bytes(address, bytes, access == Access::Read ? "scalar code reads" : "scalar code writes");
    if (recorder_.recording()) {
        execute_recording();  // inside a vector function the read is V's, and sees all that V did before it
    } else {
        spend(access == Access::Read ? settings_.scalar.ub_latency : settings_.scalar.issue_cycles);
        catch_up();
    }
    return place;
}

std::byte* ScalarUnit::reach_gm(uint64_t address, uint64_t bytes, Access access) {
    std::byte* place = core_.chip.gm.memory().bytes(
        address, bytes, access == Access::Read ? "scalar code reads" : "scalar code writes");
    const ScalarSettings& scalar = settings_.scalar;
    if (access == Access::Write) {
        spend(scalar.gm_store_cycles);
    } else if (const uint64_t misses = cache_.load(address, bytes); misses > 0) {
        spend(misses * scalar.cache_miss_latency);
    } else {
        // A card would see no other core's write here, so they need not run first.
        spend(scalar.cache_hit_latency);
        read_cached_gm_ = true;
        return place;
    }
    catch_up();
    return place;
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
