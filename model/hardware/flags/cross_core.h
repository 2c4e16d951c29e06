// Carries cross-core flags from the core that sets them to the counters of the cores that they are meant for.
#pragma once

#include <map>
#include <optional>

#include "model/hardware/common/task.h"
#include "model/hardware/flags/flag_group.h"

namespace davsim::model {

// Only the cores of one task hear one another.
class CrossCoreRouting : public virtual sc_core::sc_interface {
public:
    virtual void join(Task& task, CoreId core, CountReceiver& receiver) = 0;
    virtual void send(Task& task, CrossCoreSet set, SignalHandle signal) = 0;
    // A core that has yet to set the flag for the next count to reach `waiter`, if one can be told.
    virtual std::optional<CoreId> missing_sender(Task& task, CoreId waiter, Counter counter) const = 0;
    // Whether `waiter` has set the flag in mode 0, and no count has come of it.
    virtual bool meets_all_cores(Task& task, CoreId waiter, Counter counter) const = 0;
    // Delivers at once what is still on its way, and forgets the task.
    virtual void leave(Task& task) = 0;
};

class CrossCoreNetwork final : public sc_core::sc_module, public CrossCoreRouting {
public:
    CrossCoreNetwork(const sc_core::sc_module_name& name, const Clock& clock);

    void join(Task& task, CoreId core, CountReceiver& receiver) override { groups_[&task].join(core, receiver); }
    void send(Task& task, CrossCoreSet set, SignalHandle signal) override;
    std::optional<CoreId> missing_sender(Task& task, CoreId waiter, Counter counter) const override {
        return groups_.at(&task).missing_sender(waiter, counter);
    }
    bool meets_all_cores(Task& task, CoreId waiter, Counter counter) const override {
        return !counter.intra_block && groups_.at(&task).has_set(waiter, {CrossCoreMode::AllOfAKind, counter.id});
    }
    void leave(Task& task) override;

private:
    using SC_CURRENT_USER_MODULE = CrossCoreNetwork;

    struct Message {
        Task* task;
        CrossCoreSet set;
        SignalHandle signal;
    };

    void deliver_due();
    void deliver(const Message& message);

    const Clock& clock_;
    std::map<Task*, FlagGroup> groups_;
    std::multimap<Cycles, Message> under_way_;
    sc_core::sc_event due_{"due"};
};

}  // namespace davsim::model
