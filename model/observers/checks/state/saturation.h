// How CTRL bears on a vector instruction, and whether other bits there would have changed its result.
#pragma once

#include <memory>
#include <span>

#include "model/base/containers/fifo.h"
#include "model/observers/checks/state/first_at_each_site.h"
#include "model/observers/checks/state/modes.h"

namespace davsim::model {

// Those that may decide whether it saturates.
std::span<const Mode> saturation_modes(const isa::VectorInstruction& instruction);
// False if no operands could tell the two apart.
bool saturates_differently(const isa::VectorInstruction& instruction, isa::Ctrl one, isa::Ctrl other);

// These take an instruction that has just been executed.
bool result_differs_under(isa::Ctrl other, const isa::Call& call);
// For a conversion. Inf and NaN do not count, since they did not overflow here.
bool finite_results_differ_under(isa::Ctrl other, const isa::Call& call);

// Modes are known as a call is issued, and its values only as it executes. This takes watchers from one to the other.
class SaturationObserver : public ModeObserver {
public:
    using ModeObserver::on;
    void on(const Issued& event) override;
    void on(const VectorFunctionExecutes& event) override;
    void on(const RecordingExecutes& event) override;

protected:
    using ModeObserver::ModeObserver;

    // It may run on another thread, so what it finds is safe to read only once the launch has ended.
    using Watcher = std::shared_ptr<Follower>;
    // Whether the call that is being issued is worth a watcher.
    virtual bool wants(CoreId core, const VectorCall& call) = 0;
    // For that call, or for a function that executes while it is recorded, which `opening` opens. It may be null.
    virtual Watcher watch(CoreId core, const isa::Site* opening, const std::vector<const isa::Site*>& sites) = 0;

private:
    std::vector<Fifo<Watcher>> queued_;  // for each core, in step with the calls in V's queue
    Watcher of_recording_;
    uint64_t turns_ = 0;
};

}  // namespace davsim::model
