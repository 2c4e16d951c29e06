#include "model/vector/recording/vector_functions.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "isa/formats/types.h"
#include "isa/vector/table/form.h"

namespace davsim::model {
namespace {

// About 100 MB. Past it the recordings are forgotten, which costs time and changes no result.
constexpr size_t kMostKnownInstructions = 1 << 20;

// A full comparison follows, so it need only be quick and see the ways in which calls of one function differ.
uint64_t hash_of(const Recording& recording) {
    uint64_t sum = reinterpret_cast<uint64_t>(recording.site), sum_of_sums = 0;
    for (const isa::VectorInstruction& instruction : recording.instructions()) {
        sum += instruction.address + std::rotl(instruction.scalar, 20) + (static_cast<uint64_t>(instruction.op) << 12);
        sum_of_sums += sum;
    }
    return sum ^ std::rotl(sum_of_sums, 24);
}

bool matches(const VectorFunction& function, const Recording& recording) {
    const std::span<const isa::VectorInstruction> instructions = function.program.instructions();
    if (function.site != recording.site || instructions.size() != recording.count) return false;
    return instructions.empty() ||
           (std::memcmp(instructions.data(), recording.slots.data(), instructions.size_bytes()) == 0 &&
            std::equal(function.sites.begin(), function.sites.end(), recording.sites.begin()));
}

// Sorts the regions, and joins those that touch.
void merge(std::vector<isa::Region>& regions) {
    std::ranges::sort(regions, {}, &isa::Region::address);
    std::vector<isa::Region> merged;
    for (const isa::Region& region : regions) {
        if (merged.empty() || region.address > merged.back().address + merged.back().bytes) merged.push_back(region);
        merged.back().bytes = std::max(merged.back().bytes, region.address + region.bytes - merged.back().address);
    }
    regions = std::move(merged);
}

// Of a load or a store.
isa::Region region_of(const isa::VectorInstruction& access) {
    constexpr uint64_t kAnywhereAfter = UINT32_MAX;
    const isa::VectorFootprint runs = isa::footprint(access);
    if (runs.count > 0) return {{isa::Space::UB}, runs.address, runs.extent()};
    // Indices and AR only add to an address, but an unaligned store may write out the start of its block.
    const bool is_unaligned = isa::info(access.op).first_result == isa::RegisterKind::Align;
    return {{isa::Space::UB}, access.address - (is_unaligned ? access.address % isa::kBlockBytes : 0), kAnywhereAfter};
}

// 0 for an instruction that does not count as arithmetic.
uint32_t operations_of(const isa::VectorInstruction& computation) {
    using enum isa::VectorFamily;
    const isa::VectorFamily family = isa::info(computation.op).family;
    if (family == Predicates || family == PredicateMoves || family == Streams) return 0;
    return isa::kRegisterBytes /
           std::max({1U, isa::bytes_of(computation.type), isa::bytes_of(computation.source_type)});
}

struct Summary {
    uint64_t instructions = 0;
    VectorFunction::Arithmetic arithmetic;
    isa::Footprint reach;
};

Summary summary_of(std::span<const isa::VectorInstruction> code) {
    Summary summary;
    isa::ByForm<uint32_t> operations;
    for (const isa::VectorInstruction& instruction : code) {
        const isa::VectorClass kind = isa::info(instruction.op).op_class;
        if (kind != isa::VectorClass::Marker) ++summary.instructions;
        if (kind == isa::VectorClass::Compute) {
            const uint32_t lanes = operations.of(instruction, operations_of);
            summary.arithmetic.instructions += lanes > 0 ? 1 : 0;
            summary.arithmetic.operations += lanes;
        } else if (kind == isa::VectorClass::Load || kind == isa::VectorClass::Store) {
            ++summary.arithmetic.accesses;
            (kind == isa::VectorClass::Load ? summary.reach.reads : summary.reach.writes)
                .push_back(region_of(instruction));
        }
    }
    merge(summary.reach.reads);
    merge(summary.reach.writes);
    return summary;
}

}  // namespace

std::shared_ptr<const VectorFunction> VectorFunctions::prepare(const Recording& recording) {
    // Cores run in step, so a call is mostly the same as the one before, on whichever core that was.
    if (!latest_ || !matches(*latest_, recording)) latest_ = find_or_make(recording);
    return latest_;
}

std::shared_ptr<const VectorFunction> VectorFunctions::find_or_make(const Recording& recording) {
    const uint64_t hash = hash_of(recording);
    for (auto [candidate, end] = known_.equal_range(hash); candidate != end; ++candidate) {
        if (matches(*candidate->second, recording)) return candidate->second;
    }

    const std::span<const isa::VectorInstruction> code = recording.instructions();
    isa::VectorProgram program({code.begin(), code.end()});
    const Cycles cycles = timed_ ? schedules_.cycles_of_recording(code) : code.size() + 1;
    Summary summary = summary_of(code);
    auto function = std::make_shared<const VectorFunction>(
        VectorFunction{recording.site,
                       {recording.sites.data(), recording.sites.data() + code.size()},
                       std::move(program),
                       cycles,
                       summary.instructions,
                       summary.arithmetic,
                       std::move(summary.reach)});

    if (known_instructions_ > kMostKnownInstructions) {
        known_.clear();
        known_instructions_ = 0;
    }
    known_.emplace(hash, function);
    known_instructions_ += code.size();
    return function;
}

void VectorFunctions::count_call(const std::shared_ptr<const VectorFunction>& function, const VectorShare& share) {
    const auto [entry, is_new] = result_indices_.try_emplace(function->site, results_.size());
    if (is_new) results_.push_back({frames_of(function->site), function});
    VectorFunctionResult& result = results_[entry->second];
    ++result.calls;
    if (share.fusion != Fusion::None) ++result.fused_calls;
    result.cycles += share.cycles;
    result.instructions += function->instructions;
    result.dropped_instructions += function->instructions - share.instructions;
    if (function->cycles > result.longest_call->cycles) result.longest_call = function;
}

}  // namespace davsim::model
