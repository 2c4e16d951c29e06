// Warns of integers that wrap into a length, a count or an address, and of unset variables that are used.
#pragma once

#include "model/observers/checks/check.h"
#include "model/observers/checks/values/shadow_run.h"

namespace davsim::model {

class ValueCheck final : public Observer {
public:
    explicit ValueCheck(const CheckContext& context);

    using Observer::on;
    void on(const ValueNoted& event) override;
    void on(const BlockEnded& event) override;
    void on(const LaunchEnded& event) override;

private:
    void check_block(CoreId core, uint64_t rounds);
    void report_wrap(PipeId pipe, const BadUse& bad);
    void report_unset(PipeId pipe, const BadUse& bad);

    const GlobalMemory& gm_;
    Findings& findings_;
    Checks chosen_;
    std::vector<Shadow> shadows_;  // of the block that each core is running
};

}  // namespace davsim::model
