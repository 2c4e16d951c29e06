#include "model/vector_functions.h"

#include <algorithm>
#include <cstring>

#include "model/findings.h"
#include "model/vector_timing/schedule.h"

namespace davsim::model {
namespace {

// About 100 MB. Past it the recordings are forgotten, which costs time and changes no result.
constexpr size_t kMostKnownInstructions = 1 << 20;

bool matches(const VectorFunction& function, const Recording& recording) {
    const std::span<const isa::VectorInstruction> instructions = function.program.instructions();
    return function.site == recording.site && function.sites == recording.sites &&
           (instructions.empty() ||
            std::memcmp(instructions.data(), recording.instructions.data(), instructions.size_bytes()) == 0);
}

}  // namespace

std::shared_ptr<const VectorFunction> VectorFunctions::prepare(const Recording& recording) {
    for (auto [candidate, end] = known_.equal_range(recording.hash); candidate != end; ++candidate) {
        if (matches(*candidate->second, recording)) return candidate->second;
    }

    isa::VectorProgram program(recording.instructions);
    const Cycles cycles = time_vector_function(recording.instructions, settings_).cycles;
    const uint64_t instructions = std::ranges::count_if(recording.instructions, [](const auto& instruction) {
        return isa::info(instruction.op).op_class != isa::VectorClass::Marker;
    });
    auto function = std::make_shared<const VectorFunction>(
        VectorFunction{recording.site, recording.sites, std::move(program), cycles, instructions});

    if (known_instructions_ > kMostKnownInstructions) {
        known_.clear();
        known_instructions_ = 0;
    }
    known_.emplace(recording.hash, function);
    known_instructions_ += recording.instructions.size();
    return function;
}

void VectorFunctions::count_call(const VectorFunction& function) {
    const auto [entry, is_new] = result_indices_.try_emplace(function.site, results_.size());
    if (is_new) results_.push_back({.frames = frames_of(function.site)});
    VectorFunctionResult& result = results_[entry->second];
    ++result.calls;
    result.cycles += function.cycles;
    result.instructions += function.instructions;
}

}  // namespace davsim::model
