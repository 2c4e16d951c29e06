#include "model/observers/checks/thread_poison.h"

namespace davsim::model {
namespace {

const CoreId kAnyCore = CoreId::vector(0, 0);

isa::Region page_at(isa::Space space, uint64_t address) {
    return {{space}, address / kPageBytes * kPageBytes, kPageBytes};
}

}  // namespace

void Poison::report_thread(const ThreadUse& use, uint8_t mark) {
    if (mark >= VectorMarks::kFirstStray) return report_stray(use.pipe, use.site, mark, "is a thread's use of them");
    report(use.rule, use.severity, finding_site(use.pipe, use.site, use.verb), use.site, mark,
           [&](const std::string& source) {
               return fmt::format("{} {} {}{}{}", use.block.describe(use.thread), use.before,
                                  mark >= VectorMarks::kComputed ? "what is computed from " : "", source, use.after);
           });
}

void ThreadPoison::start(CoreId core, const ThreadBlock& block) {
    CoreState& state = cores_[core.index()];
    state.tainted.assign(block.warps(), 0);
    state.taints.resize(size_t{block.warps()} * isa::kWarpLanes);
}

void ThreadPoison::ran(const WarpRan& event) {
    for (const WarpInstruction& instruction : event.instructions) {
        if (instruction.action == WarpAction::Load) {
            load(event, instruction);
        } else if (is_access(instruction.action)) {
            store(event, instruction);
        } else if (instruction.action == WarpAction::Exchange) {
            exchange(cores_[event.core.index()], event.warp, instruction.lanes);
        }
    }
}

void ThreadPoison::end(CoreId core, const ThreadBlock& block) {
    give_back_ub(core);
    const CoreState& state = cores_[core.index()];
    for (uint32_t warp = 0; warp < state.tainted.size(); ++warp) {
        for_each_lane(state.tainted[warp], [&](uint32_t lane) {
            const uint32_t thread = warp * isa::kWarpLanes + lane;
            const auto [load, mark] = state.taints[thread];
            poison_.report_thread({{core, isa::Pipe::V},
                                   load,
                                   block,
                                   thread,
                                   "read by a thread",
                                   Severity::Warning,
                                   "reads",
                                   "reads",
                                   "; it stores nothing afterwards, so this is harmless unless they "
                                   "decide that"},
                                  mark);
        });
    }
}

void ThreadPoison::end_launch() {
    while (!gm_pages_.empty()) give_back_gm(*gm_pages_.begin());
}

void ThreadPoison::give_back(CoreId core, const isa::Region& region) {
    if (!core.is_cube) give_back_ub(core);
    if (core.is_cube && region.memory.space == isa::Space::UB)
        give_back_ub(CoreId::vector(core.cluster, region.memory.sub_block));
    if (region.memory.space != isa::Space::GM) return;
    auto page = gm_pages_.lower_bound(region.address / kPageBytes * kPageBytes);
    while (page != gm_pages_.end() && *page < region.address + region.extent()) give_back_gm(*page++);
}

inline ThreadPoison::Page& ThreadPoison::borrow(CoreId core, isa::Space space, uint64_t base, uint64_t address) {
    Page& page = pages_.at(base + address);
    if (page.is_known) [[likely]]
        return page;
    page.is_known = true;
    const isa::Region region = page_at(space, address);
    if (space == isa::Space::UB) cores_[core.index()].ub_pages.push_back(region.address);
    if (!poison_.any_in(core, region)) return page;
    page.marks = std::make_unique<uint8_t[]>(kPageBytes);
    poison_.spread(core, region, page.marks.get());
    if (space == isa::Space::UB) return page;
    page.marked = kPageBytes - std::count(page.marks.get(), page.marks.get() + kPageBytes, 0);
    gm_pages_.insert(region.address);
    return page;
}

// Another launch may have written to the page meanwhile, so no mark is put back.
void ThreadPoison::give_back_gm(uint64_t address) {
    gm_pages_.erase(address);
    const Page page = std::exchange(pages_.at(address), {});
    if (page.marked == 0) return poison_.overwrite(kAnyCore, page_at(isa::Space::GM, address));
    const uint8_t *const first = page.marks.get(), *const end = first + kPageBytes;
    for (const uint8_t* run = std::find(first, end, 0); run != end;) {
        const uint8_t* const next = std::find_if(run, end, [](uint8_t mark) { return mark != 0; });
        poison_.overwrite(kAnyCore, {{isa::Space::GM}, address + (run - first), static_cast<uint64_t>(next - run)});
        run = std::find(next, end, 0);
    }
}

void ThreadPoison::give_back_ub(CoreId core) {
    for (const uint64_t address : std::exchange(cores_[core.index()].ub_pages, {})) {
        const Page page = std::exchange(pages_.at(base_of({core, {isa::Space::UB}}) + address), {});
        if (page.marks) poison_.gather(core, page_at(isa::Space::UB, address), page.marks.get());
    }
}

// 0 if any of the bytes is written, since the others may be a struct's padding, or the tail of a short vector.
inline uint8_t ThreadPoison::mark_of(CoreId core, const WarpInstruction& access, uint64_t base, uint32_t lane) {
    const uint64_t address = access.addresses[lane], offset = address % kPageBytes;
    const Page& page = borrow(core, access.space, base, address);
    if (!page.marks || page.marks[offset] == 0) [[likely]]
        return 0;
    const auto [least, mark] =
        std::ranges::minmax(std::span(&page.marks[offset], std::min<uint64_t>(access.bytes, kPageBytes - offset)));
    if (least == 0 || (access.space == isa::Space::GM && !poison_.any_in(core, {{access.space}, address, 1}))) return 0;
    return mark != VectorMarks::kUnwritten ? mark
                                           : poison_.origin({core, isa::Pipe::V}, access.site, access.space, address);
}

void ThreadPoison::load(const WarpRan& event, const WarpInstruction& access) {
    if (access.space == isa::Space::GM) {
        const Hull hull(access);
        if (!poison_.any_in(event.core, {{access.space}, hull.begin, hull.end - hull.begin})) return;
    }
    CoreState& core = cores_[event.core.index()];
    const uint64_t base = base_of({event.core, {access.space}});
    for_each_lane(access.lanes, [&](uint32_t lane) {
        const uint8_t mark = mark_of(event.core, access, base, lane);
        if (mark == 0) return;
        core.tainted[event.warp] |= 1U << lane;
        core.taints[event.warp * isa::kWarpLanes + lane] = {access.site, mark};
    });
}

void ThreadPoison::store(const WarpRan& event, const WarpInstruction& access) {
    CoreState& core = cores_[event.core.index()];
    const PipeId pipe{event.core, isa::Pipe::V};
    const bool in_gm = access.space == isa::Space::GM, updates = access.action == WarpAction::Atomic;
    const uint64_t base = base_of({event.core, {access.space}});
    const LaneMask tainted = core.tainted[event.warp];
    core.tainted[event.warp] &= ~access.lanes;

    const auto put = [&](uint64_t address, uint64_t bytes, uint8_t mark) {
        Page& page = borrow(event.core, access.space, base, address);
        if (!page.marks && mark == 0) return;
        if (!page.marks) page.marks = std::make_unique<uint8_t[]>(kPageBytes);
        for (uint8_t& byte : std::span(&page.marks[address % kPageBytes], bytes))
            page.marked -= std::exchange(byte, mark) != 0 ? 1 : 0;
        if (in_gm && page.marked == 0) give_back_gm(address / kPageBytes * kPageBytes);
    };
    if (tainted == 0 && !updates && is_one_run(access)) {
        return for_each_piece(access.addresses[0], access.bytes * isa::kWarpLanes,
                              [&](uint64_t address, uint64_t bytes) { put(address, bytes, 0); });
    }
    for_each_lane(access.lanes, [&](uint32_t lane) {
        const uint32_t thread = event.warp * isa::kWarpLanes + lane;
        uint8_t mark = (tainted >> lane & 1) != 0 ? core.taints[thread].mark : 0;
        if (mark != 0 && (in_gm || updates)) {
            poison_.report_thread({pipe, access.site, event.block, thread, "stored by a thread", Severity::Error,
                                   verb_of(kind_of(access.action)), "stores a result after it has read", ""},
                                  std::exchange(mark, 0));
        }
        if (updates) {
            const uint8_t found = mark_of(event.core, access, base, lane);
            if (found == 0) return;
            poison_.report_thread({pipe, access.site, event.block, thread, "updated by a thread", Severity::Error,
                                   "atomically updates", "atomically updates", "; give it a starting value first"},
                                  found);
        }
        for_each_piece(access.addresses[lane], access.bytes, [&](uint64_t address, uint64_t bytes) {
            put(address, bytes, mark == 0 ? 0 : mark | VectorMarks::kComputed);
        });
    });
}

// Any lane may get what another has read, so the lowest, which mostly stores a warp's result, takes it on too.
void ThreadPoison::exchange(CoreState& core, uint32_t warp, LaneMask lanes) {
    const LaneMask tainted = core.tainted[warp] & lanes;
    if (tainted == 0) return;
    core.taints[first_thread_of(warp, lanes)] = core.taints[first_thread_of(warp, tainted)];
    core.tainted[warp] |= lanes & -lanes;
}

}  // namespace davsim::model
