// Tells whether a launch's time hangs on parts of the model that few measurements support.
#pragma once

#include <vector>

#include "model/base/events/observer.h"
#include "model/base/results/doubt.h"

namespace davsim::model {

class Doubts final : public Observer {
public:
    using Observer::on;
    void on(const WorkStarted& work) override;
    void on(const ThreadsStarted& /*threads*/) override { ran_threads_ = true; }

    std::vector<Doubt> about(const LaunchResult& launch) const;

private:
    // Cycles for which such work held its pipe, summed over the cores.
    Cycles small_copies_ = 0, unmeasured_work_ = 0;
    bool ran_threads_ = false;
};

}  // namespace davsim::model
