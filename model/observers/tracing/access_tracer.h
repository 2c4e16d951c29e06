// Finds which bytes of UB each call of a vector function really uses, and tells the other observers.
#pragma once

#include <optional>

#include "model/base/events/observer.h"
#include "model/observers/tracing/known_accesses.h"
#include "model/observers/tracing/vector_trace.h"

namespace davsim::model {

// An observer whose marks are to be carried through vector functions.
class MarkKeeper {
public:
    // The marks of what a call may read, or null if it cannot meet one. `known` is null for a call whose accesses are
    // not. The marks must last until the call's VectorAccessed.
    virtual const VectorMarks* marks_for(CoreId core, const std::vector<const isa::Site*>& sites,
                                         std::span<const isa::Region> reach, const VectorAccesses* known) = 0;

protected:
    ~MarkKeeper() = default;
};

class AccessTracer final : public Observer {
public:
    AccessTracer(const Settings& settings, KnownAccesses& known, const Observers& listeners);

    // Tracing takes time, so it does nothing until one of these is called.
    void enable() { enabled_ = true; }
    void carry_marks_of(MarkKeeper& keeper);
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
    };

    uint32_t ub_bytes_;
    KnownAccesses& known_;
    const Observers& listeners_;
    bool enabled_ = false;
    MarkKeeper* keeper_ = nullptr;
    std::vector<Call> calls_;
};

}  // namespace davsim::model
