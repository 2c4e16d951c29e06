// The execution units, from the choice of a unit for a ready instruction to its issue there.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/base/chip/cycles.h"
#include "model/base/settings/vector_settings.h"
#include "model/vector/core/decoded.h"
#include "model/vector/core/ready_list.h"

namespace davsim::model {

class ExecutionUnits {
public:
    explicit ExecutionUnits(const UnitSettings& settings);

    // Takes an instruction whose operands will be ready in the next cycle.
    void add(uint32_t instruction, const Decoded& computation, const InstructionTiming& timing);

    // Starts at most one queued instruction on each unit, and appends it to `issued`.
    void issue(Cycles now, std::vector<uint32_t>& issued);

    // Moves at most one instruction from the shared queue to each unit's own, and returns how many moved.
    uint32_t assign(Cycles now);

    bool idle() const { return held_ == 0; }

    void add_to(Snapshot& snapshot) const;

private:
    static constexpr uint32_t kHorizon = 128;
    static_assert(kHorizon > kLongestDelay + 1);

    struct Work {
        uint32_t instruction;
        uint8_t results;
        bool writes_predicates;
        const InstructionTiming* timing;
    };

    struct SubUnit {
        Cycles free_at = 0;
        Cycles booked_until = 0;  // an estimate that counts queued work too
    };

    // A write-back port: cycle `t` is taken if element `t % kHorizon` holds `t`.
    using WriteBacks = std::array<Cycles, kHorizon>;

    struct Unit {
        std::vector<Work> queue;
        std::array<SubUnit, kMostSubUnits> sub_units{};
        std::vector<Cycles> in_flight_until;  // in order, so the first place is the next to be free
        WriteBacks vector_writes{};
        WriteBacks predicate_writes{};
    };

    static bool try_start(Unit& unit, const Work& work, Cycles now);
    bool try_assign(const Work& work, Cycles now, uint32_t& open_units);

    UnitSettings settings_;
    std::vector<Unit> units_;
    ReadyList<Work> for_any_unit_;
    ReadyList<Work> for_first_unit_;
    uint32_t held_ = 0;
};

}  // namespace davsim::model
