// A library's vector function as the one loop that a kernel's author would write for it.
#pragma once

#include <optional>

#include "model/vector/compiler/listing.h"

namespace davsim::model {

// Code without loop markers: a prologue, the iterations, and an epilogue.
struct LoopForm {
    // Nested loops become one. Nothing if it loads its own stores, or has loops in a row or accesses with gaps or
    // indices.
    static std::optional<LoopForm> of(VectorCode given);
    // Libraries reduce in stages through UB, and an author adds up registers and then their lanes. Nothing unless all
    // that a call's functions do is to reduce rows of equal length.
    static std::optional<LoopForm> of_reduction(std::span<const VectorCode> functions);

    size_t iterations() const { return starts.size() - 1; }
    VectorCode iteration(size_t number) const {
        return VectorCode(code).subspan(starts[number], starts[number + 1] - starts[number]);
    }
    // Of its widest elements.
    uint32_t lane_bytes() const;
    // The same work with its elements in wider lanes, to keep step with a loop of `count` iterations. Nothing if that
    // loop has another number of elements.
    std::optional<LoopForm> widened(uint32_t to_lane_bytes, size_t count) const;

    std::vector<isa::VectorInstruction> code;
    std::vector<uint32_t> starts;  // of each iteration, and then of the epilogue
};

}  // namespace davsim::model
