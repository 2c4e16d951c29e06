#include "model/hardware/flags/cross_core.h"

#include "model/hardware/common/host_stack.h"

namespace davsim::model {

CrossCoreNetwork::CrossCoreNetwork(const sc_core::sc_module_name& name, const Clock& clock)
    : sc_module(name), clock_(clock) {
    SC_METHOD(deliver_due);
    sensitive << due_;
    dont_initialize();
}

void CrossCoreNetwork::send(Task& task, CrossCoreSet set, SignalHandle signal) {
    const Cycles latency =
        set.mode == CrossCoreMode::OnePeer ? task.settings.intra_block_latency : task.settings.cross_core_latency;
    under_way_.emplace(clock_.now() + latency, Message{&task, set, std::move(signal)});
    due_.notify(clock_.duration(latency));
}

void CrossCoreNetwork::deliver_due() {
    back_on_host_stack();
    const Cycles now = clock_.now();
    while (!under_way_.empty() && under_way_.begin()->first <= now)
        deliver(under_way_.extract(under_way_.begin()).mapped());
    if (!under_way_.empty()) due_.notify(clock_.duration(under_way_.begin()->first - now));
}

void CrossCoreNetwork::deliver(const Message& message) {
    Task& task = *message.task;
    if (task.fault()) return;
    try {
        groups_.at(&task).deliver(message.set, message.signal, task.lacks_cores());
    } catch (const std::exception& failure) {
        task.stop(failure, message.signal->from, message.signal->site);
    }
}

void CrossCoreNetwork::leave(Task& task) {
    for (const auto& [due, message] : under_way_) {
        if (message.task == &task) deliver(message);
    }
    std::erase_if(under_way_, [&](const auto& entry) { return entry.second.task == &task; });
    if (under_way_.empty()) due_.cancel();
    groups_.erase(&task);
}

}  // namespace davsim::model
