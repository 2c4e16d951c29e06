// Shows what a source line writes during one launch.
#pragma once

#include "model/base/events/observer.h"
#include "model/observers/watch/watched_core.h"

namespace davsim::model {

class LineWatch final : public Observer {
public:
    // `number` counts the run's launches from 1.
    LineWatch(WatchedLine& line, const GlobalMemory& gm, const Launch& launch, uint32_t number)
        : line_(line), gm_(gm), place_{launch.kernel, number} {}

    using Observer::on;
    void on(const CoreJoined& event) override;
    void on(const BlockStarted& event) override { core(event.core).on(event); }
    void on(const BufferNoted& event) override { core(event.core).on(event); }
    void on(const Issued& event) override { core(event.pipe.core).on(event); }
    void on(const ScalarAccessed& event) override { core(event.core).on(event); }
    void on(const RecordingExecutes& event) override { core(event.core).on(event); }
    void on(const VectorFunctionExecutes& event) override { core(event.core).on(event); }
    void on(const WarpRan& event) override { core(event.core).on(event); }
    void on(const WorkFinished& event) override { core(event.pipe.core).on(event); }
    void on(const BlockEnded& event) override { core(event.core).show_all(); }
    void on(const LaunchEnded& event) override;

private:
    WatchedCore& core(CoreId id) { return cores_.at(id.index()); }

    WatchedLine& line_;
    const GlobalMemory& gm_;
    Sighting place_;
    std::map<uint32_t, WatchedCore> cores_;
};

}  // namespace davsim::model
