// The model's front door: the chip, and the running of SystemC.
#pragma once

#include <functional>

#include "model/base/events/observer.h"

namespace davsim::model {

class Chip;

// IEEE 1666 lets a process elaborate only once, so a process has at most one of these, and its chip lasts as long as
// the process. Any thread may call it, but only one at a time.
class Simulator {
public:
    // No later settings may have more clusters than these.
    Simulator(const Settings& settings, const GlobalMemory& gm);

    // Only while it is idle. Both must last until the next call, or until the last launch has ended.
    void configure(const Settings& settings, const GlobalMemory& gm);
    const Settings& settings() const { return *settings_; }
    const GlobalMemory& gm() const { return *gm_; }

    // L2 keeps its lines from one launch to the next, so it must hear of what else happens to GM.
    void maintain_l2(CacheUpkeep upkeep, uint64_t address, uint64_t bytes);

    // The launch and its observers must last until `ended` is called. What is wrong comes back as a finding.
    void submit(const Launch& launch, const Observers& observers, std::function<void(LaunchResult)> ended);
    bool idle() const;
    // Simulates until a launch ends, and gives the cycles that passed. GM is then up to date. It must not be idle.
    Cycles run();

    // One launch on an idle chip, from start to end.
    LaunchResult run(const Launch& launch, const Observers& observers);

private:
    uint32_t clusters_;
    Chip& chip_;
    const Settings* settings_ = nullptr;
    const GlobalMemory* gm_ = nullptr;
};

}  // namespace davsim::model
