// Watches a launch for the chosen checkers. The model tells it what happens, and takes no byte and no cycle from it.
#pragma once

#include <optional>

#include "model/checks/flag_use.h"
#include "model/checks/margins.h"
#include "model/checks/poison.h"
#include "model/checks/races.h"
#include "model/simulate.h"
#include "model/vector_functions.h"

namespace davsim::model {

class Checkers {
public:
    Checkers(const Settings& settings, GlobalMemory& gm, const Launch& launch, Findings& findings);

    void block_started(CoreId core);
    void block_ended(CoreId core);
    void count_left(CoreId core, Counter counter, const Postings& sets);

    // What S does.
    void issued(Lane lane);
    void flag_issued(CoreId core, const isa::Site* site, Flag flag, bool is_set);
    void drained(CoreId core);
    void scalar_access(CoreId core, const isa::Site* site, const isa::Region& region, AccessKind kind,
                       bool auto_synchronised, bool cached = true);
    void stores_finished(CoreId core);
    void cache_discarded(CoreId core, const isa::Site* site);
    void cache_flushed(CoreId core, std::optional<uint64_t> address);

    // What a pipe takes from its queue, or S does at once.
    Knowledge posted(Lane lane);
    void waited(Lane lane, const Wait& wait, const Postings& postings);
    void passed_barrier(Lane lane);
    void started(Lane lane, const isa::Site* site, const isa::Operation& operation, bool polls);
    // As it takes effect.
    void finished(Lane lane, const isa::Site* site, const isa::Operation& operation);

    // A vector function executes under the watcher that one of the first two gives, which may be null. The second is
    // for one that executes while it is recorded.
    isa::VectorWatcher* watch(CoreId core, const VectorFunction& function);
    isa::VectorWatcher* watch(CoreId core, const Recording& recording);
    void read_in_vector_function(CoreId core, const isa::Site* site, const isa::Region& region);
    void executed(CoreId core, const VectorFunction& function);

    std::vector<Race> races() const { return races_ ? races_->found() : std::vector<Race>(); }

private:
    // A core's vector function, while it executes.
    struct Watch {
        std::optional<VectorTrace> trace;
        std::optional<VectorMarks> marks;
        std::vector<uint8_t> ub_marks;
        bool while_recorded = false;
    };

    bool follows_bytes() const { return races_ || poison_ || margins_; }
    bool may_meet_poison(CoreId core, const VectorFunction& function);
    void carry_marks(CoreId core, const std::vector<const isa::Site*>& sites, std::span<const isa::Region> reads);
    void check(CoreId core, const VectorFunction& function, const VectorAccesses& accesses);

    uint32_t ub_bytes_;
    std::optional<Ordering> ordering_;
    std::optional<Races> races_;
    std::optional<Poison> poison_;
    std::optional<FlagUse> flags_;
    std::optional<Margins> margins_;
    std::vector<Watch> watches_;
};

}  // namespace davsim::model
