// Finds which bytes of UB each call of a vector function really uses, and tells the other observers.
#pragma once

#include <optional>
#include <unordered_set>

#include "model/base/events/observer.h"
#include "model/observers/tracing/known_accesses.h"
#include "model/observers/tracing/vector_trace.h"

namespace davsim::model {

// An observer whose marks are to be carried through vector functions.
class MarkKeeper {
public:
    // The marks of what a call may read, or null if it cannot meet one. `known` has the reads that count, or is null if
    // data decides them. The marks must last until the call's VectorAccessed.
    virtual const VectorMarks* marks_for(CoreId core, const std::vector<const isa::Site*>& sites,
                                         std::span<const isa::Region> reach, const VectorAccesses* known) = 0;
    // After the VectorAccessed of a call that has loaded strays.
    virtual void keep(CoreId core, const StrayEffects& effects) = 0;

protected:
    ~MarkKeeper() = default;
};

// An observer that knows which bytes a call has no right to load. The others are not told of those reads.
class StrayFinder {
public:
    // Asked once for each call that executes, before its VectorAccessed. The strays are in the order of the reads.
    virtual std::vector<Stray> strays_of(CoreId core, const VectorAccesses& accesses) = 0;

protected:
    ~StrayFinder() = default;
};

class AccessTracer final : public Observer {
public:
    AccessTracer(const Settings& settings, KnownAccesses& known, const Observers& listeners);

    // Tracing takes time, so it does nothing until one of these is called.
    void enable() { enabled_ = true; }
    void carry_marks_of(MarkKeeper& keeper);
    // There must be a keeper too.
    void follow_strays_of(StrayFinder& finder) { finder_ = &finder; }
    const KnownAccesses& known() const { return known_; }

    using Observer::on;
    void on(const VectorFunctionExecutes& event) override;
    void on(const RecordingExecutes& event) override;
    void on(const ReadInVectorFunction& event) override;
    void on(const WorkFinished& event) override;

private:
    // A core's function, while it executes.
    struct Call {
        std::unique_ptr<VectorTrace> trace;
        bool while_recorded = false;
        std::optional<VectorAccesses> foreseen;    // by a dry run, for the first call of a function
        std::optional<std::vector<Stray>> strays;  // once the finder has been asked
    };

    const std::shared_ptr<KnownFlows>& known_flows();
    std::optional<VectorAccesses> foresee(const VectorFunctionExecutes& event, Call& call);
    const std::vector<Stray>& strays_of(CoreId core, Call& call, const VectorAccesses& accesses);

    uint32_t ub_bytes_;
    KnownAccesses& known_;
    const Observers& listeners_;
    bool enabled_ = false;
    MarkKeeper* keeper_ = nullptr;
    StrayFinder* finder_ = nullptr;
    std::vector<Call> calls_;
    std::shared_ptr<KnownFlows> flows_;
    std::unordered_set<const isa::Site*> steered_by_data_;  // functions for which a dry run has been in vain
};

}  // namespace davsim::model
