// A vector function: as scalar code records it, as V runs it, and as it touches UB.
#pragma once

#include <span>
#include <vector>

#include "davsim/site.h"
#include "isa/operation/operation.h"
#include "isa/vector/program.h"
#include "model/base/chip/cycles.h"

namespace davsim::model {

struct Recording {
    std::span<const isa::VectorInstruction> instructions() const { return {slots.data(), count}; }

    const isa::Site* site = nullptr;  // where the function opens
    size_t count = 0;
    // These two only grow, and the first `count` entries are in use.
    std::vector<isa::VectorInstruction> slots;
    std::vector<const isa::Site*> sites;
};

struct VectorFunction {
    struct Arithmetic {
        uint64_t instructions = 0;  // that compute
        uint64_t operations = 0;    // their lanes
        uint64_t accesses = 0;      // loads and stores
    };

    const isa::Site* site;
    std::vector<const isa::Site*> sites;
    isa::VectorProgram program;
    Cycles cycles;
    uint64_t instructions;  // without the loop markers
    Arithmetic arithmetic;
    isa::Footprint reach;               // all the UB that it may touch, whatever its masks and indices
    mutable bool cannot_fault = false;  // V finds out before a call
};

// How far the vendor's compiler has joined a call to the one before it.
enum class Fusion : uint8_t { None, Functions, Loops };

// What one call adds to V's work: all of its function, or less if it is fused.
struct VectorShare {
    static VectorShare of(const VectorFunction& function) {
        return {Fusion::None, function.cycles, function.instructions, function.arithmetic.accesses};
    }

    Fusion fusion;
    Cycles cycles;
    uint64_t instructions;
    uint64_t accesses;
};

struct VectorAccesses {
    // Runs are sorted by site and then by address, and those of one site that touch are joined.
    struct Run {
        uint32_t address;
        uint32_t bytes;
        const isa::Site* site;

        isa::Region region() const { return {{isa::Space::UB}, address, bytes}; }
    };

    // A load whose used bytes an earlier store of the function wrote, with no mem_bar that orders the two.
    struct Hazard {
        const isa::Site* store;
        const isa::Site* load;
        isa::Barrier missing;
        uint32_t address;  // the first such run of bytes
        uint32_t bytes;
        uint64_t count;  // loads at this pair of sites
    };

    // Only bytes that reach an active lane of a store, or scalar code. A choice that loaded data makes uses both sides.
    std::vector<Run> reads;
    std::vector<Run> writes;  // exact to the mask
    std::vector<Hazard> hazards;
    bool uses_unwritten_register = false;  // in the same sense as `reads`
    bool depends_on_data = false;          // so another call of the same recording may have other accesses
};

}  // namespace davsim::model
