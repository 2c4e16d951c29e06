// Reports a barrier that not all threads of a block come to. The model lets the others go on.
#pragma once

#include "model/base/events/thread_events.h"
#include "model/observers/checks/check.h"

namespace davsim::model {

class BarrierUseCheck final : public Observer {
public:
    explicit BarrierUseCheck(const CheckContext& context)
        : findings_(context.findings), is_whole_kernel_(context.launch.threads.has_value()) {}

    using Observer::on;
    void on(const BarrierReleased& event) override;

private:
    void check_sites(const BarrierReleased& event);
    void check_ended(const BarrierReleased& event);

    Findings& findings_;
    bool is_whole_kernel_;
};

}  // namespace davsim::model
