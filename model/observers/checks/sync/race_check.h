// Follows what orders a launch's accesses, and reports those that nothing orders.
#pragma once

#include "model/observers/checks/check.h"
#include "model/observers/checks/sync/thread_races.h"

namespace davsim::model {

class RaceCheck final : public Observer {
public:
    explicit RaceCheck(const CheckContext& context);

    const std::vector<Race>& found() const { return races_.found(); }

    using Observer::on;
    void on(const CoreJoined& event) override { races_.comparison().add_core(event.core, event.memories); }
    void on(const LaunchEnded& event) override;
    void on(const BlockStarted& event) override { ordering_.start_block(event.core, event.block); }
    void on(const Issued& event) override;
    void on(const Drained& event) override;
    void on(const ScalarAccessed& event) override;
    void on(const ScalarStoresFinished& event) override { ordering_.finish_stores(event.core); }
    void on(const CacheFlushed& event) override;
    void on(const CacheDiscarded& event) override { races_.cached_lines().discard_all(event.core, event.site); }
    void on(const SetStarted& event) override { ordering_.set(event.signal); }
    void on(const WaitPassed& event) override;
    void on(const BarrierPassed& event) override { ordering_.barrier(event.pipe); }
    void on(const WorkStarted& event) override;
    void on(const WorkFinished& event) override;
    void on(const VectorFunctionExecutes& event) override;
    void on(const VectorAccessed& event) override;
    void on(const ThreadsStarted& event) override;
    void on(const WarpRan& event) override { threads_->ran(event); }
    void on(const BarrierReleased& event) override { threads_->release_barrier(event.core); }
    void on(const ThreadsEnded& event) override { threads_->end(event.core); }

private:
    void watch_for_mailbox(CoreId core, const ScalarAccess& access);

    CheckContext context_;
    const KnownAccesses& known_accesses_;
    AccessTimes* times_;  // if the launch has a timeline
    Ordering ordering_;
    Races races_;
    std::unique_ptr<ThreadRaces> threads_;  // once any have started
    bool uses_mailbox_ = false;
    std::map<std::pair<uint32_t, const isa::Site*>, uint64_t> last_looks_;  // into the scalar buffer, by core and site
};

}  // namespace davsim::model
