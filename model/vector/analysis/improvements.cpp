#include "model/vector/analysis/improvements.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/vector/core/banks.h"

namespace davsim::model {
namespace {

using isa::VectorInstruction;
using isa::VectorOp;
using Improvement = VectorAnalysis::Improvement;
using Instructions = std::vector<VectorInstruction>;

// Each candidate costs a few more runs of the function.
constexpr size_t kMostCandidates = 3;

// A change of under 2% is within what any small shift in the schedule gives.
bool gains(Cycles before, Cycles after, Cycles percent = 2) { return after * 100 <= before * (100 - percent); }

// Unrolling shifts the whole schedule, which gives a few percent even where there is no chain to hide.
constexpr Cycles kLeastUnrollingPercent = 5;

// Sums a weight for each key. Ties go to the key that came first, so that no result depends on a site's address.
template <typename Key>
class Ranking {
public:
    struct Entry {
        Key key;
        uint32_t example;  // the first instruction of the recording to count for it
        uint64_t weight;
    };

    void add(const Key& key, uint32_t instruction, uint64_t weight) {
        const auto [place, is_new] = places_.try_emplace(key, entries_.size());
        if (is_new) entries_.push_back({key, instruction, 0});
        entries_[place->second].weight += weight;
    }

    std::vector<Entry> heaviest() const {
        std::vector<Entry> entries = entries_;
        std::ranges::sort(entries, std::greater(),
                          [](const Entry& entry) { return std::pair(entry.weight, -int64_t{entry.example}); });
        entries.resize(std::min(entries.size(), kMostCandidates));
        return entries;
    }

private:
    std::map<Key, size_t> places_;
    std::vector<Entry> entries_;
};

struct Extent {
    uint64_t begin = UINT64_MAX;
    uint64_t end = 0;

    bool overlaps(const Extent& other) const { return begin < other.end && other.begin < end; }
};

class Improver {
public:
    explicit Improver(const TimedFunction& function) : function_(function), banks_(function.settings.banks) {}

    std::vector<Improvement> run() && {
        try_strides();
        try_padding();
        try_unrolling();
        try_without_spills();
        return std::move(found_);
    }

private:
    // Calls `change(instruction, site)` for each instruction of a copy of the recording.
    template <typename Change>
    Instructions changed(Change change) const {
        Instructions copy(function_.recording.begin(), function_.recording.end());
        for (size_t at = 0; at < copy.size(); ++at) change(copy[at], function_.sites[at]);
        return copy;
    }

    Cycles time(const Instructions& recording) const {
        return time_vector_function(recording, function_.settings).cycles;
    }

    void offer(Improvement improvement) {
        if (!gains(function_.schedule.cycles, improvement.cycles)) return;
        const auto place = std::ranges::upper_bound(found_, improvement.cycles, {}, &Improvement::cycles);
        found_.insert(place, std::move(improvement));
    }

    uint32_t bank_cycles(VectorInstruction access, uint64_t stride) const {
        access.scalar = stride;
        return bank_use(isa::footprint(access), access.op == VectorOp::Vsstb, banks_).cycles;
    }

    // Accesses with one stride are taken to share a layout, and so change together.
    void try_strides() {
        Ranking<uint64_t> strides;
        const auto is_strided = [](const VectorInstruction& instruction) {
            return instruction.op == VectorOp::Vsldb || instruction.op == VectorOp::Vsstb;
        };
        for (uint32_t at = 0; at < function_.compiled.code().size(); ++at) {
            const VectorInstruction& access = function_.compiled.code()[at];
            const uint32_t conflicts = function_.schedule.instructions[at].conflict_cycles;
            if (is_strided(access) && conflicts > 0)
                strides.add(access.scalar, function_.compiled.origin(at).instruction, conflicts);
        }
        for (const auto& entry : strides.heaviest()) {
            const VectorInstruction& access = function_.recording[entry.example];
            // A shorter stride would make rows overlap.
            uint64_t best = entry.key;
            for (uint64_t stride = entry.key + 1; stride < entry.key + banks_.groups; ++stride) {
                if (bank_cycles(access, stride) < bank_cycles(access, best)) best = stride;
            }
            const Instructions padded = changed([&](VectorInstruction& instruction, const isa::Site*) {
                if (is_strided(instruction) && instruction.scalar == entry.key) instruction.scalar = best;
            });
            offer({"bank-conflict", function_.sites[entry.example],
                   fmt::format("At a stride of {} blocks, this {} meets the same UB banks again and takes {} cycles "
                               "instead of {}. Pad the buffer to a stride of {} blocks.",
                               entry.key, isa::info(access.op).mnemonic, bank_cycles(access, entry.key),
                               bank_cycles(access, best), best),
                   time(padded)});
        }
    }

    std::map<const isa::Site*, Extent> extents() const {
        std::map<const isa::Site*, Extent> all;
        for (size_t at = 0; at < function_.recording.size(); ++at) {
            const isa::VectorFootprint runs = isa::footprint(function_.recording[at]);
            if (runs.count == 0) continue;
            Extent& extent = all[function_.sites[at]];
            extent = {std::min(extent.begin, runs.address), std::max(extent.end, runs.address + runs.extent())};
        }
        return all;
    }

    // Moves the higher of two buffers, with every access that reaches into it.
    void try_padding() {
        if (function_.schedule.clashes.empty()) return;
        const std::map<const isa::Site*, Extent> reach = extents();
        Ranking<std::pair<const isa::Site*, const isa::Site*>> pairs;
        for (const BankClash& clash : function_.schedule.clashes) {
            Origin high = function_.compiled.origin(clash.waiter), low = function_.compiled.origin(clash.holder);
            if (high.added || low.added) continue;
            const auto one = reach.find(function_.sites[high.instruction]);
            const auto other = reach.find(function_.sites[low.instruction]);
            if (one == reach.end() || other == reach.end() || one->second.overlaps(other->second)) continue;
            if (one->second.begin < other->second.begin) std::swap(high, low);
            pairs.add({function_.sites[high.instruction], function_.sites[low.instruction]}, high.instruction, 1);
        }
        std::vector<Extent> moved;
        for (const auto& entry : pairs.heaviest()) {
            const isa::Site* site = entry.key.first;
            if (std::ranges::count(found_, site, &Improvement::site) > 0) continue;
            const Extent high = reach.at(site), low = reach.at(entry.key.second);
            if (std::ranges::any_of(moved, [&](const Extent& other) { return other.overlaps(high); })) continue;
            moved.push_back(high);
            Cycles best = function_.schedule.cycles;
            uint32_t padding = 0;
            for (uint32_t bytes = banks_.groups * banks_.row_bytes; bytes >= isa::kBlockBytes; bytes /= 2) {
                const Cycles cycles = time(changed([&](VectorInstruction& instruction, const isa::Site* own) {
                    const auto extent = reach.find(own);
                    if (extent != reach.end() && extent->second.overlaps(high)) instruction.address += bytes;
                }));
                if (!gains(best, cycles)) continue;
                best = cycles;
                padding = bytes;
            }
            offer({"bank-conflict", site,
                   fmt::format("Accesses to the buffer at {0:#x} need the same UB banks as those to the one at {1:#x}, "
                               "so they take turns. Put {2} bytes of padding before the buffer at {0:#x}.",
                               high.begin, low.begin, padding),
                   best, high.begin});
        }
    }

    void try_unrolling() {
        Ranking<const isa::Site*> loops;
        uint32_t begin = 0, last_marker = 0;
        bool is_inner = false;
        for (uint32_t at = 0; at < function_.recording.size(); ++at) {
            const VectorInstruction& marker = function_.recording[at];
            if (marker.op == VectorOp::LoopBegin) {
                begin = last_marker = at;
                is_inner = true;
            } else if (marker.op == VectorOp::LoopNext) {
                is_inner = is_inner && marker.variant == function_.recording[begin].variant;
                if (is_inner) loops.add(function_.sites[at], at, at - last_marker);
                last_marker = at;
            }
        }
        for (const auto& loop : loops.heaviest()) {
            Cycles best = function_.schedule.cycles;
            uint32_t best_factor = 0;
            for (const uint32_t factor : {2, 4}) {
                if (factor <= function_.recording[loop.example].scalar) continue;
                const Instructions unrolled = changed([&](VectorInstruction& instruction, const isa::Site* site) {
                    if (instruction.op == VectorOp::LoopNext && site == loop.key) instruction.scalar = factor;
                });
                const CompiledFunction compiled(unrolled, CompiledFunction::Registers::Unlimited);
                if (compiled.pressure().spills()) break;
                const Cycles cycles = cycles_of(compiled.code(), function_.settings);
                if (!gains(best, cycles, kLeastUnrollingPercent)) continue;
                best = cycles;
                best_factor = factor;
            }
            offer({"dependency-chain", loop.key,
                   fmt::format("The iterations of this loop overlap too little to keep the vector unit busy. Put "
                               "`#pragma unroll {0}` before it, so that {0} of them run side by side.",
                               best_factor),
                   best});
        }
    }

    void try_without_spills() {
        const Pressure& pressure = function_.compiled.pressure();
        if (!pressure.spills()) return;
        const bool vectors = pressure.live.vectors > kRegisterNames.vectors;
        const CompiledFunction roomy(function_.recording, CompiledFunction::Registers::Unlimited);
        offer({"register-spill", function_.sites[vectors ? pressure.vectors_at : pressure.predicates_at],
               fmt::format("{} {} registers are live here and the compiler has {}, so it keeps the rest in UB, behind "
                           "barriers. Make each value closer to its use, unroll less, or split the loop.",
                           vectors ? pressure.live.vectors : pressure.live.predicates, vectors ? "vector" : "mask",
                           vectors ? kRegisterNames.vectors : kRegisterNames.predicates),
               cycles_of(roomy.code(), function_.settings)});
    }

    const TimedFunction& function_;
    const BankGeometry& banks_;
    std::vector<Improvement> found_;
};

}  // namespace

std::vector<Improvement> improvements_of(const TimedFunction& function) { return Improver(function).run(); }

}  // namespace davsim::model
