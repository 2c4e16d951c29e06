// The figures of the vector unit and of UB's banks. docs/vector-timing.md says what each one means.
#pragma once

#include <cstdint>

#include "model/base/config/config.h"
#include "model/base/settings/instruction_timings.h"

namespace davsim::model {

// Consecutive rows go round the groups, then round the banks of each group. The first three are powers of two.
struct BankGeometry {
    uint32_t row_bytes;
    uint32_t groups;
    uint32_t banks_per_group;
    uint32_t group_reads;   // a cycle
    uint32_t group_writes;  // a cycle
    uint32_t queued_banks;  // two accesses may share this many and still start together
};

struct DispatchSettings {
    uint32_t width;
    uint32_t cycles_to_compute;
    uint32_t cycles_to_access;
    uint32_t shared_queue;
    uint32_t load_queue;
    uint32_t queue_release_cycles;
};

struct LoopSettings {
    uint32_t entry_cycles;
    uint32_t inner_interval;
    uint32_t exit_cycles;
    uint32_t software_cycles;
};

struct RegisterSettings {
    uint32_t usable_vectors;  // physical ones, less those that hold dead values which a name still maps to
    uint32_t predicates;
    uint32_t release_cycles;
    uint32_t least_forwarding;
    uint32_t align_forwarding;
};

struct UnitSettings {
    uint32_t count;
    uint32_t queue;
    uint32_t in_flight;
};

struct PortSettings {
    uint32_t loads;
    uint32_t stores;
    uint32_t ub_slots;
};

struct BarrierSettings {
    uint32_t issue_cycles;    // from the start of the last access before it
    uint32_t gap_cycles;      // from the retirement of the barrier before it
    uint32_t release_cycles;  // from its issue, at the least
    uint32_t retire_cycles;   // from the release
    uint32_t resume_cycles;   // from the release
};

struct VectorSettings {
    // Throws ConfigError for a figure that is absent or out of range.
    explicit VectorSettings(const Config& config);

    uint32_t startup_cycles;
    uint32_t drain_cycles;
    uint32_t overlap_cycles;  // of a function with the one before it
    DispatchSettings dispatch;
    LoopSettings loop;
    RegisterSettings registers;
    UnitSettings units;
    PortSettings ports;
    BarrierSettings barrier_after_loads;
    BarrierSettings barrier_after_stores;
    BankGeometry banks;
    InstructionTimings instructions;
};

}  // namespace davsim::model
