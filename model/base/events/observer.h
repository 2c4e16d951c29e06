// The one way to watch the model. An observer changes no byte and no cycle, and the hardware keeps nothing for it.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "model/base/events/events.h"

namespace davsim::model {

// In thread_events.h.
struct ThreadsStarted;
struct WarpRan;
struct BarrierReleased;
struct WarpIssued;
struct ThreadsEnded;

class Observer {
public:
    Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer() = default;

    virtual void on(const Allocated&) { ignore(); }
    virtual void on(const Freed&) { ignore(); }
    virtual void on(const HostWrote&) { ignore(); }
    virtual void on(const LaunchStarted&) { ignore(); }
    virtual void on(const LaunchEnded&) { ignore(); }
    virtual void on(const CoreJoined&) { ignore(); }
    virtual void on(const BlockStarted&) { ignore(); }
    virtual void on(const BlockEnded&) { ignore(); }
    virtual void on(const CountLeft&) { ignore(); }
    virtual void on(const ScalarWorks&) { ignore(); }
    virtual void on(const ScalarResumed&) { ignore(); }
    virtual void on(const RegisterWritten&) { ignore(); }
    virtual void on(const BufferNoted&) { ignore(); }
    virtual void on(const ValueNoted&) { ignore(); }
    virtual void on(const StateNoted&) { ignore(); }
    virtual void on(const SyncDecoded&) { ignore(); }
    virtual void on(const Issued&) { ignore(); }
    virtual void on(const Drained&) { ignore(); }
    virtual void on(const ScalarAccessIssued&) { ignore(); }
    virtual void on(const ScalarAccessed&) { ignore(); }
    virtual void on(const ScalarStoresFinished&) { ignore(); }
    virtual void on(const CacheFlushed&) { ignore(); }
    virtual void on(const CacheDiscarded&) { ignore(); }
    virtual void on(const SetStarted&) { ignore(); }
    virtual void on(const WaitPassed&) { ignore(); }
    virtual void on(const BarrierPassed&) { ignore(); }
    virtual void on(const WorkStarted&) { ignore(); }
    virtual void on(const WorkFinished&) { ignore(); }
    virtual void on(const VectorFunctionExecutes&) { ignore(); }
    virtual void on(const RecordingExecutes&) { ignore(); }
    virtual void on(const ReadInVectorFunction&) { ignore(); }
    virtual void on(const VectorAccessed&) { ignore(); }
    virtual void on(const ThreadsStarted&) { ignore(); }
    virtual void on(const WarpRan&) { ignore(); }
    virtual void on(const BarrierReleased&) { ignore(); }
    virtual void on(const WarpIssued&) { ignore(); }
    virtual void on(const ThreadsEnded&) { ignore(); }

private:
    friend class Observers;

    void ignore() { ignored_ = true; }

    bool ignored_ = false;
};

// They are told in the order that they were added. Most want few kinds of event, so one that has left a kind to its
// default is not told of that kind again.
class Observers {
public:
    void add(Observer& observer) {
        all_.push_back(&observer);
        by_kind_ = {};
    }

    template <typename Event>
    void tell(const Event& event) const {
        static const size_t kind = kinds_++;
        std::optional<List>& listeners = by_kind_.at(kind);
        if (!listeners) listeners = all_;
        for (auto next = listeners->begin(); next != listeners->end();) {
            (*next)->on(event);
            next = std::exchange((*next)->ignored_, false) ? listeners->erase(next) : next + 1;
        }
    }

private:
    using List = std::vector<Observer*>;
    static constexpr size_t kMostKinds = 64;
    static inline size_t kinds_ = 0;

    List all_;
    mutable std::array<std::optional<List>, kMostKinds> by_kind_;
};

}  // namespace davsim::model
