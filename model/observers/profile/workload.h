// What a launch asks of the chip, whenever it does: operations, GM traffic and UB space.
#pragma once

#include "model/base/containers/range_map.h"
#include "model/base/events/command.h"
#include "model/observers/profile/profile.h"
#include "model/observers/tracing/known_accesses.h"

namespace davsim::model {

class Workload {
public:
    Workload(const Settings& settings, const KnownAccesses& accesses) : settings_(settings), accesses_(accesses) {}

    // Only one UB is mapped, and `near_mapped_ub` is for the cores that can write to it.
    void add(uint32_t instruction, const Command& command, bool near_mapped_ub);
    void add_threads(uint32_t instruction, uint64_t gm_bytes, std::span<const ThreadReach> reaches,
                     bool near_mapped_ub);

    Roofline roofline(uint32_t cube_cores, uint32_t vector_cores, uint64_t hbm_bytes) const;
    std::vector<UbRange> ub() const;

private:
    // Operations, and the cycles that they would take on one core at best.
    struct Demand {
        uint64_t operations = 0;
        double cycles = 0;
    };

    void claim_ub(uint32_t instruction, uint64_t address, uint64_t bytes);

    const Settings& settings_;
    const KnownAccesses& accesses_;
    Demand cube_, vector_;
    Demand gm_reads_, gm_writes_;    // their operations are bytes
    RangeMap<uint32_t> ub_writers_;  // one more than the instruction
};

}  // namespace davsim::model
