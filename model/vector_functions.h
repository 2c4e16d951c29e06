// The vector functions of a launch. Cores and loop iterations mostly repeat one another, so each distinct recording is
// prepared and timed once.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "davsim/site.h"
#include "isa/operation/operation.h"
#include "isa/vector/program.h"
#include "model/results.h"
#include "model/vector_timing/vector_settings.h"

namespace davsim::model {

struct VectorAccesses;

struct Recording {
    std::span<const isa::VectorInstruction> instructions() const { return {slots.data(), count}; }

    const isa::Site* site = nullptr;  // where the function opens
    size_t count = 0;
    // These two only grow, and the first `count` entries are in use.
    std::vector<isa::VectorInstruction> slots;
    std::vector<const isa::Site*> sites;
};

// The same bytes as an isa::VectorInstruction.
using InstructionWords = std::array<uint64_t, 5>;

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
    isa::Footprint reach;  // all the UB that it may touch, whatever its masks and indices
    // Kept here by the checkers, once they have traced a call, if every call makes the same.
    mutable std::shared_ptr<const VectorAccesses> accesses = nullptr;
    mutable bool cannot_fault = false;  // V knows once it has run a call
};

class VectorFunctions {
public:
    // Without timing, each instruction counts as one cycle.
    VectorFunctions(const VectorSettings& settings, bool timed) : settings_(settings), timed_(timed) {}

    // Throws isa::Fault, with `instruction` set.
    std::shared_ptr<const VectorFunction> prepare(const Recording& recording);

    Recording& spare_recording() { return spare_; }

    void count_call(const std::shared_ptr<const VectorFunction>& function);
    // In order of first call.
    const std::vector<VectorFunctionResult>& results() const { return results_; }
    const VectorFunction& longest_call(size_t result) const { return *longest_calls_[result]; }

private:
    std::shared_ptr<const VectorFunction> find_or_make(const Recording& recording);

    const VectorSettings& settings_;
    bool timed_;
    std::unordered_multimap<uint64_t, std::shared_ptr<const VectorFunction>> known_;
    size_t known_instructions_ = 0;
    std::shared_ptr<const VectorFunction> latest_;
    Recording spare_;
    std::unordered_map<const isa::Site*, size_t> result_indices_;
    std::vector<VectorFunctionResult> results_;
    std::vector<std::shared_ptr<const VectorFunction>> longest_calls_;
};

}  // namespace davsim::model
