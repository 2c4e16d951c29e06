// Spreads ready instructions over the units, and applies each unit's issue rules.
#include "model/vector/core/execution_units.h"

#include <algorithm>
#include <limits>

namespace davsim::model {
namespace {

// Keeps them in order.
void replace_first(std::vector<Cycles>& cycles, Cycles cycle) {
    size_t place = 0;
    for (; place + 1 < cycles.size() && cycles[place + 1] < cycle; ++place) cycles[place] = cycles[place + 1];
    cycles[place] = cycle;
}

}  // namespace

ExecutionUnits::ExecutionUnits(const UnitSettings& settings) : settings_(settings), units_(settings.count) {
    for (Unit& unit : units_) unit.in_flight_until.resize(settings.in_flight);
}

void ExecutionUnits::add(uint32_t instruction, const Decoded& computation, const InstructionTiming& timing) {
    const uint8_t results = computation.results[1].kind() == isa::RegisterKind::None ? 1 : 2;
    ReadyList<Work>& list = timing.first_unit_only ? for_first_unit_ : for_any_unit_;
    list.add({instruction, results, computation.results[0].kind() == isa::RegisterKind::Predicate, &timing});
    ++held_;
}

void ExecutionUnits::issue(Cycles now, std::vector<uint32_t>& issued) {
    for (Unit& unit : units_) {
        if (unit.queue.empty() || unit.in_flight_until.front() > now) continue;
        // Each sub-unit takes its instructions in order, but one that is busy holds up no other.
        uint32_t blocked_sub_units = 0;
        for (auto work = unit.queue.begin(); work != unit.queue.end(); ++work) {
            const uint32_t sub_unit = 1U << work->timing->sub_unit;
            if ((blocked_sub_units & sub_unit) != 0 || !try_start(unit, *work, now)) {
                blocked_sub_units |= sub_unit;
                continue;
            }
            replace_first(unit.in_flight_until, now + work->timing->latency);
            issued.push_back(work->instruction);
            unit.queue.erase(work);
            --held_;
            break;
        }
    }
}

bool ExecutionUnits::try_start(Unit& unit, const Work& work, Cycles now) {
    const InstructionTiming& timing = *work.timing;
    SubUnit& sub_unit = unit.sub_units[timing.sub_unit];
    if (now < sub_unit.free_at) return false;

    WriteBacks& writes = work.writes_predicates ? unit.predicate_writes : unit.vector_writes;
    const Cycles first = now + timing.latency;
    const Cycles last = first + work.results - 1;
    if (writes[first % kHorizon] == first || writes[last % kHorizon] == last) return false;
    writes[first % kHorizon] = first;
    writes[last % kHorizon] = last;
    sub_unit.free_at = now + timing.interval;
    return true;
}

uint32_t ExecutionUnits::assign(Cycles now) {
    uint32_t open_units = (1U << settings_.count) - 1;
    uint32_t moved = 0;
    bool try_any = !for_any_unit_.empty();
    bool try_first = !for_first_unit_.empty();
    while (open_units != 0 && (try_any || try_first)) {
        const bool first =
            !try_any || (try_first && for_first_unit_.oldest().instruction < for_any_unit_.oldest().instruction);
        ReadyList<Work>& list = first ? for_first_unit_ : for_any_unit_;
        const bool assigned = try_assign(list.oldest(), now, open_units);
        if (assigned) {
            list.remove_oldest();
            ++moved;
        }
        (first ? try_first : try_any) = assigned && !list.empty();
    }
    return moved;
}

// Picks the open unit that promises the earliest start. A tie goes to the last, since some work needs the first.
bool ExecutionUnits::try_assign(const Work& work, Cycles now, uint32_t& open_units) {
    const InstructionTiming& timing = *work.timing;
    constexpr Cycles kNever = std::numeric_limits<Cycles>::max();
    Cycles earliest = kNever;
    uint32_t best = 0;
    for (uint32_t number = timing.first_unit_only ? 1 : settings_.count; number-- > 0;) {
        const Unit& unit = units_[number];
        if ((open_units >> number & 1) == 0 || unit.queue.size() == settings_.queue) continue;
        const Cycles start = std::max(now + 1 + unit.queue.size(), unit.sub_units[timing.sub_unit].booked_until);
        if (start < earliest) {
            earliest = start;
            best = number;
        }
    }
    if (earliest == kNever) return false;
    units_[best].queue.push_back(work);
    units_[best].sub_units[timing.sub_unit].booked_until = earliest + timing.interval;
    open_units &= ~(1U << best);
    return true;
}

void ExecutionUnits::add_to(Snapshot& snapshot) const {
    for_any_unit_.add_to(snapshot);
    for_first_unit_.add_to(snapshot);
    for (const Unit& unit : units_) {
        for (const Work& work : unit.queue) snapshot.add_instruction(work.instruction);
        snapshot.end_list();
        for (const SubUnit& sub_unit : unit.sub_units) {
            snapshot.add_cycle(sub_unit.free_at);
            snapshot.add_cycle(sub_unit.booked_until);
        }
        for (const Cycles cycle : unit.in_flight_until) snapshot.add_cycle(cycle);
        for (const WriteBacks* writes : {&unit.vector_writes, &unit.predicate_writes}) {
            // A second result is written a cycle after the first.
            for (Cycles cycle = snapshot.now(); cycle <= unit.in_flight_until.back() + 1; ++cycle) {
                if ((*writes)[cycle % kHorizon] == cycle) snapshot.add_cycle(cycle);
            }
            snapshot.end_list();
        }
    }
}

}  // namespace davsim::model
