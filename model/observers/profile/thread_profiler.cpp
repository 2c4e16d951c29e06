#include "model/observers/profile/thread_profiler.h"

namespace davsim::model {
namespace {

// Shares a step's totals out among its places, by the instructions that each has.
void share_out(const isa::ThreadStep& step, const isa::Site* site, const WarpTotals& whole,
               std::vector<ThreadFunctionProfile::Place>& places) {
    const std::span works(step.work, step.works);
    uint64_t all = 0, done = 0;
    for (const isa::ThreadWork& work : works) all += work.count;
    if (all == 0) return places.push_back({frames_of(site), whole});
    for (const isa::ThreadWork& work : works) {
        WarpTotals part;
        for (const auto member :
             {&WarpTotals::instructions, &WarpTotals::divergent, &WarpTotals::active_lanes, &WarpTotals::live_lanes,
              &WarpTotals::cycles, &WarpTotals::waited, &WarpTotals::spills})
            part.*member = whole.*member * (done + work.count) / all - whole.*member * done / all;
        done += work.count;
        places.push_back({frames_of(work.site), part});
    }
}

}  // namespace

WarpTotals::Accesses& WarpTotals::Accesses::operator+=(const Accesses& other) {
    count += other.count;
    transactions += other.transactions;
    least_transactions += other.least_transactions;
    wasteful += other.wasteful;
    return *this;
}

WarpTotals& WarpTotals::operator+=(const WarpTotals& other) {
    for (const auto member :
         {&WarpTotals::instructions, &WarpTotals::divergent, &WarpTotals::active_lanes, &WarpTotals::live_lanes,
          &WarpTotals::cycles, &WarpTotals::waited, &WarpTotals::misses, &WarpTotals::collisions, &WarpTotals::spills})
        this->*member += other.*member;
    gm += other.gm;
    ub += other.ub;
    return *this;
}

WarpTotals& ThreadProfiler::Function::totals_of(const isa::Site* site, const isa::ThreadStep* step) {
    const void* key = step != nullptr ? static_cast<const void*>(step) : site;
    const auto [place, is_new] = places.try_emplace(key, entries.size());
    if (is_new) entries.push_back({site, step});
    return entries[place->second].totals;
}

void ThreadProfiler::start(const ThreadsStarted& event) {
    const auto [number, is_new] = numbers_.try_emplace(event.block.function, functions_.size());
    if (is_new) functions_.push_back({{frames_of(event.block.function->site)}});
    calls_[event.core.index()] = {number->second};
    ThreadFunctionProfile& profile = functions_[number->second].profile;
    ++profile.calls;
    profile.threads = std::max(profile.threads, event.block.threads());
    profile.registers = event.registers;
    profile.cache_bytes = event.cache_bytes;
}

void ThreadProfiler::ran(const WarpRan& event) {
    Call& call = calls_[event.core.index()];
    for (const WarpInstruction& access : event.instructions) {
        if (!is_access(access.action)) continue;
        const bool in_gm = access.space == isa::Space::GM;
        if (in_gm) call.traffic.gm_bytes += std::popcount(access.lanes) * access.bytes;
        if (is_whole_kernel_ && (in_gm || access.action == WarpAction::Load)) continue;
        const Hull hull(access);
        const GlobalMemory::Allocation* near = in_gm ? gm_.find(hull.begin) : nullptr;
        if (!in_gm || near->holds(hull.begin, hull.end - hull.begin)) {
            extend_reach(call, access, near, hull.begin, hull.end);
            continue;
        }
        for_each_lane(access.lanes, [&](uint32_t lane) {
            const uint64_t address = access.addresses[lane];
            extend_reach(call, access, gm_.find(address), address, address + access.bytes);
        });
    }
}

void ThreadProfiler::extend_reach(Call& call, const WarpInstruction& access, const void* allocation, uint64_t begin,
                                  uint64_t end) {
    std::vector<ThreadReach>& reaches = call.traffic.reaches;
    const AccessKind kind = kind_of(access.action);
    const auto [place, is_new] = call.places.try_emplace({access.site, allocation, kind}, reaches.size());
    if (is_new) reaches.push_back({access.space, kind, begin, end});
    ThreadReach& reach = reaches[place->second];
    reach.begin = std::min(reach.begin, begin);
    reach.end = std::max(reach.end, end);
}

void ThreadProfiler::issued(const WarpIssued& event) {
    Function& function = functions_[calls_[event.core.index()].function];
    if (event.waited > 0)
        function.totals_of(event.waited_for != nullptr ? event.waited_for : event.site, nullptr).waited += event.waited;
    WarpTotals& totals = function.totals_of(event.site, event.action == WarpAction::Step ? event.step : nullptr);
    totals.instructions += event.instructions;
    totals.divergent += event.lanes != event.live ? event.instructions : 0;
    totals.active_lanes += uint64_t{event.instructions} * std::popcount(event.lanes);
    totals.live_lanes += uint64_t{event.instructions} * std::popcount(event.live);
    totals.cycles += event.cycles;
    totals.misses += event.misses;
    totals.collisions += event.collisions;
    totals.spills += event.spills;
    if (!is_access(event.action)) return;
    (event.space == isa::Space::GM ? totals.gm : totals.ub) +=
        {1, event.transactions, std::min(event.least_transactions, event.transactions),
         event.transactions > event.least_transactions ? 1U : 0U};
}

ThreadProfiler::Traffic ThreadProfiler::end(CoreId core, Cycles cycles) {
    Call& call = calls_[core.index()];
    functions_[call.function].profile.cycles += cycles;
    return std::move(call.traffic);
}

std::vector<ThreadFunctionProfile> ThreadProfiler::functions() const {
    std::vector<ThreadFunctionProfile> all;
    for (const Function& function : functions_) {
        std::vector<ThreadFunctionProfile::Place>& places = all.emplace_back(function.profile).places;
        for (const Entry& entry : function.entries) {
            entry.step != nullptr ? share_out(*entry.step, entry.site, entry.totals, places)
                                  : places.push_back({frames_of(entry.site), entry.totals});
        }
    }
    return all;
}

}  // namespace davsim::model
