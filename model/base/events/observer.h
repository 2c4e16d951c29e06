// The one way to watch the model. An observer changes no byte and no cycle, and the hardware keeps nothing for it.
#pragma once

#include <vector>

#include "model/base/events/events.h"

namespace davsim::model {

class Observer {
public:
    Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer() = default;

    virtual void on(const Allocated&) {}
    virtual void on(const Freed&) {}
    virtual void on(const HostWrote&) {}
    virtual void on(const LaunchStarted&) {}
    virtual void on(const LaunchEnded&) {}
    virtual void on(const CoreJoined&) {}
    virtual void on(const BlockStarted&) {}
    virtual void on(const BlockEnded&) {}
    virtual void on(const CountLeft&) {}
    virtual void on(const ScalarWorks&) {}
    virtual void on(const ScalarResumed&) {}
    virtual void on(const RegisterWritten&) {}
    virtual void on(const BufferNoted&) {}
    virtual void on(const ValueNoted&) {}
    virtual void on(const StateNoted&) {}
    virtual void on(const SyncDecoded&) {}
    virtual void on(const Issued&) {}
    virtual void on(const Drained&) {}
    virtual void on(const ScalarAccessIssued&) {}
    virtual void on(const ScalarAccessed&) {}
    virtual void on(const ScalarStoresFinished&) {}
    virtual void on(const CacheFlushed&) {}
    virtual void on(const CacheDiscarded&) {}
    virtual void on(const SetStarted&) {}
    virtual void on(const WaitPassed&) {}
    virtual void on(const BarrierPassed&) {}
    virtual void on(const WorkStarted&) {}
    virtual void on(const WorkFinished&) {}
    virtual void on(const VectorFunctionExecutes&) {}
    virtual void on(const RecordingExecutes&) {}
    virtual void on(const ReadInVectorFunction&) {}
    virtual void on(const VectorAccessed&) {}
};

// They are told in the order that they were added.
class Observers {
public:
    void add(Observer& observer) { all_.push_back(&observer); }

    template <typename Event>
    void tell(const Event& event) const {
        for (Observer* observer : all_) observer->on(event);
    }

private:
    std::vector<Observer*> all_;
};

}  // namespace davsim::model
