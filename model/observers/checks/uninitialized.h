// Reports bytes that are used before anything has written them.
#pragma once

#include <optional>

#include "model/observers/checks/check.h"
#include "model/observers/checks/poison.h"
#include "model/observers/checks/stale_bytes.h"
#include "model/observers/checks/thread_poison.h"

namespace davsim::model {

// Knows which bytes of GM neither the host nor a launch has written.
class UnwrittenGm final : public Check {
public:
    std::unique_ptr<Observer> watch(const CheckContext& context) override;

    using Observer::on;
    void on(const Allocated& event) override;
    void on(const Freed& event) override;
    void on(const HostWrote& event) override { marks_.erase(event.address, event.address + event.bytes); }

private:
    MarkMap marks_;
};

class UninitializedCheck final : public Observer, private MarkKeeper {
public:
    UninitializedCheck(const CheckContext& context, MarkMap& gm_marks);

    using Observer::on;
    void on(const BlockStarted& event) override;
    void on(const BufferNoted& event) override { stale_.noted(event); }
    void on(const Issued& event) override { stale_.issued(event); }
    void on(const ScalarAccessed& event) override;
    void on(const WorkFinished& event) override;
    void on(const ReadInVectorFunction& event) override;
    void on(const VectorAccessed& event) override;
    void on(const ThreadsStarted& event) override;
    void on(const WarpRan& event) override { threads_->ran(event); }
    void on(const ThreadsEnded& event) override;
    void on(const LaunchEnded& event) override;

private:
    // Those of a core's vector function, while it executes.
    struct CallMarks {
        std::optional<VectorMarks> marks;
        std::vector<uint8_t> ub;
    };

    const VectorMarks* marks_for(CoreId core, const std::vector<const isa::Site*>& sites,
                                 std::span<const isa::Region> reach, const VectorAccesses* known) override;
    void keep(CoreId core, const StrayEffects& effects) override { poison_.keep(core, effects); }

    uint32_t ub_bytes_;
    Poison poison_;
    StaleBytes stale_;
    std::vector<CallMarks> calls_;
    std::unique_ptr<ThreadPoison> threads_;  // once any have started
};

}  // namespace davsim::model
