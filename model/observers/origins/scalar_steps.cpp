// Follows bytes back through the stores and loads of scalar code and of threads.
#include "model/observers/origins/walk.h"

namespace davsim::model::origins {

void step_back(Walk& walk, size_t index, const ScalarEffect& access) {
    const Effect& effect = walk.history.effects()[index];
    const CoreId core = effect.pipe.core;
    const uint64_t end = access.address + access.bytes;
    const std::string who = access.thread ? fmt::format("thread {}", *access.thread) : "scalar code";
    Wants& wants = walk.wants_in(core, {access.space});
    isa::Place place{{access.space}, access.address};

    if (const auto load = walk.loads.find(index); load != walk.loads.end()) {
        const auto [result_type, is_certain] = load->second;
        const bool fits = access.bytes % isa::bytes_of(result_type) == 0;
        const isa::Type type = walk.type_at(place, fits ? result_type : unsigned_type(access.bytes));
        const std::string detail =
            fmt::format("{} reads {} = {}{}", who, walk.name_of(place, type), walk.element_at(core, place, type).text(),
                        is_certain ? "" : ", and may have used it");
        wants.assign(access.address, end, Want{type, walk.steps.add(effect, effect.site, "load", detail), index});
        walk.loads.erase(load);
    }
    if (!access.writes() || !wants.any_in(access.address, end)) return walk.replay.take_back();

    isa::Type type{};
    wants.for_each(access.address, end, [&](uint64_t first, uint64_t, const std::optional<Want>& want) {
        if (type != isa::Type::None) return;
        place.address = first;
        type = walk.type_at(place, want->type);
    });
    const Element value = walk.element_at(core, place, type);
    walk.replay.take_back();
    const bool is_atomic = access.kind == AccessKind::Atomic;
    const Element held = walk.element_at(core, place, type);
    const std::string detail = fmt::format("{} writes {} = {}{}", who, walk.name_of(place, type), value.text(),
                                           is_atomic ? ", which held " + held.text() : "");
    const Steps::Id step = walk.steps.add(effect, effect.site, is_atomic ? "atomic" : "store", detail);
    // Its operands are not known, so it is not taken for the origin.
    if (!value.is_finite()) walk.steps.note_odd_result(step, detail, value, {&value, 1});
    is_atomic ? wants.assign(access.address, end, Want{type, step, index}) : wants.erase(access.address, end);
    const std::span stored(walk.history.stored(access), access.bytes);
    walk.want(walk.history.scalar_inputs().of_store(access.loads, stored, access.thread), type);
}

}  // namespace davsim::model::origins
