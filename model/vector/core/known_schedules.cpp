#include "model/vector/core/known_schedules.h"

#include <cstring>

#include "model/vector/core/schedule.h"

namespace davsim::model {
namespace {

// About 10 MB. Past it the schedules are forgotten, which costs time and changes no result.
constexpr size_t kMostScheduledInstructions = 1 << 18;

// A full comparison follows, and code that differs in its registers alone is rare.
uint64_t hash_of(DecodedCode code) {
    uint64_t hash = code.size();
    for (const Decoded& each : code)
        hash = hash * 33 + each.banks + (uint64_t{each.count} << 32 | uint64_t{each.timing_class} << 24);
    return hash;
}

}  // namespace

Cycles KnownSchedules::cycles_of_recording(std::span<const isa::VectorInstruction> recording) {
    return find_or_schedule(compiled_and_decoded(recording, settings_));
}

Cycles KnownSchedules::cycles_of_compiled(std::span<const isa::VectorInstruction> code) {
    return find_or_schedule(decoded(code, settings_));
}

Cycles KnownSchedules::find_or_schedule(std::vector<Decoded> code) {
    const uint64_t hash = hash_of(code);
    const std::span<const std::byte> bytes = std::as_bytes(std::span(code));
    for (auto [candidate, end] = known_.equal_range(hash); candidate != end; ++candidate) {
        const Known& known = candidate->second;
        if (known.code.size() != code.size()) continue;
        if (code.empty() || std::memcmp(known.code.data(), bytes.data(), bytes.size()) == 0) return known.cycles;
    }

    const Cycles cycles = timing_of(code, settings_).cycles;
    if (known_instructions_ > kMostScheduledInstructions) {
        known_.clear();
        known_instructions_ = 0;
    }
    known_instructions_ += code.size();
    known_.emplace(hash, Known{std::move(code), cycles});
    return cycles;
}

}  // namespace davsim::model
