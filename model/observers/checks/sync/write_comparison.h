// Tells whether two unordered writes write the same bytes. Each is sampled as it takes effect, which for a copy is
// long after its race has been found.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <tuple>

#include "model/base/containers/fifo.h"
#include "model/base/containers/range_map.h"
#include "model/observers/checks/sync/race_reports.h"

namespace davsim::model {

class WriteComparison {
public:
    WriteComparison(uint32_t cores, RaceReports& reports)
        : reports_(reports), memories_(cores), under_way_(size_t{cores} * Agent::kPerCore) {}

    void add_core(CoreId core, const isa::Memories& memories) { memories_[core.index()] = &memories; }

    // For the instruction in hand. `last` is the bytes' latest write, which is the earlier one or has its values.
    void compare(const Conflict& writes, const Conflict::Access& last);
    // A read's race, which does no harm as long as all the unordered writes to its bytes are equal.
    void excuse(const Conflict& conflict);
    bool found_unequal(const Conflict& conflict) const;

    // One of these three ends the instruction in hand.
    void operation_started(Agent agent, Epoch epoch);
    void scalar_accessed(uint64_t address, std::span<const std::byte> stored);
    void vector_function_finished();

    void operation_finished(PipeId id);
    // A vector function is checked after it has run, so what it may overwrite must be kept before.
    void keep_ub(CoreId core, uint64_t address, uint64_t bytes);
    // Only now is it known that no unequal write follows.
    void end_launch();

private:
    using Bytes = std::vector<std::byte>;
    using Source = std::function<void(uint64_t address, std::span<std::byte> to)>;

    struct Dispute {
        Conflict conflict;
        std::vector<std::pair<uint64_t, uint64_t>> ranges = {};
        std::optional<Bytes> first = {};  // of whichever write took effect first
    };

    struct Started {
        Epoch epoch;
        std::vector<std::shared_ptr<Dispute>> disputes = {};
    };

    struct InHand {
        std::shared_ptr<Dispute> dispute;
        Started* other;  // null if the other write has taken effect
    };

    // Conflicts in the order that they came, with how often each did.
    struct Tally {
        using Key = std::tuple<const isa::Site*, const isa::Site*, uint32_t, uint64_t, uint64_t>;

        void add(const Conflict& conflict);

        std::vector<std::pair<Conflict, uint64_t>> all;
        std::map<Key, size_t> places;
    };

    Source memory_of(const Dispute& dispute) const;
    void sample_other(const InHand& in_hand, const Source& source);
    void sample(Dispute& dispute, const Source& source);

    RaceReports& reports_;
    std::vector<const isa::Memories*> memories_;  // by core
    std::vector<Fifo<Started>> under_way_;        // by pipe
    std::vector<InHand> in_hand_;
    Bytes kept_ub_;
    std::map<uint32_t, RangeMap<bool>> unequal_;  // by memory
    Tally equal_, excused_;
};

}  // namespace davsim::model
