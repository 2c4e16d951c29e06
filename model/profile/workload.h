// What a launch asks of the chip, whenever it does: operations, GM traffic and UB space.
#pragma once

#include "model/memory/range_map.h"
#include "model/pipes/command.h"
#include "model/profile/profile.h"

namespace davsim::model {

class Workload {
public:
    explicit Workload(const Settings& settings) : settings_(settings) {}

    void add(CoreId core, uint32_t instruction, const Command& command);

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
    Demand cube_, vector_;
    Demand gm_reads_, gm_writes_;    // their operations are bytes
    RangeMap<uint32_t> ub_writers_;  // one more than the instruction
};

}  // namespace davsim::model
