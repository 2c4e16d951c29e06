#include "model/hardware/pipes/vector_unit.h"

#include "model/vector/recording/rehearsal.h"

namespace davsim::model {
namespace {

class AllWatchers final : public isa::VectorWatcher {
public:
    // Null if nobody watches.
    isa::VectorWatcher* as_one() { return list.empty() ? nullptr : list.size() == 1 ? list.front() : this; }

    void executed(uint32_t index, const isa::Call& call, const isa::Slots& slots) override {
        for (isa::VectorWatcher* watcher : list) watcher->executed(index, call, slots);
    }
    void barrier(isa::Barrier barrier) override {
        for (isa::VectorWatcher* watcher : list) watcher->barrier(barrier);
    }

    VectorWatchers list;
};

}  // namespace

void VectorUnit::start(Task& task) {
    task_ = &task;
    squeeze_ = {};
    fetched_.clear();
    last_end_ = 0;
    overlap_cycles_ = task.settings.vector.overlap_cycles;
    fetch_latency_ = task.settings.scalar.fetch_latency;
    ub_slots_ = task.settings.vector.ports.ub_slots;
}

Cycles VectorUnit::end_of(const VectorCall& call, Cycles issued) {
    // The fetch begins as the function is issued, so a wait for data hides it.
    const bool misses = fetched_.insert(call.function->site).second;
    const Cycles now = task_->now(), ready = misses ? issued + fetch_latency_ : issued;
    const Cycles start = std::max(now, ready);

    // A function that is next in line starts up while the one before it drains. A fused call has no start-up.
    Cycles cycles = call.share.cycles;
    if (now == last_end_ && call.share.fusion == Fusion::None && cycles > 0)
        cycles -= std::min({overlap_cycles_, start - ready, cycles - 1});

    // A cycle that a copy takes costs the function only if it wanted the banks then.
    const double taken = ub->traffic().busy_cycles(start, start + cycles);
    const double wanted = static_cast<double>(call.share.accesses) / ub_slots_ / std::max<Cycles>(1, cycles);
    return last_end_ = start + cycles + static_cast<Cycles>(taken * std::min(wanted, 1.0));
}

void VectorUnit::execute(const VectorCall& call) {
    const VectorFunction& function = *call.function;
    AllWatchers watchers;
    VectorFollowers followers;
    task_->tell(VectorFunctionExecutes{core_, function, call.ctrl, watchers.list, followers});
    if (!function.cannot_fault) function.cannot_fault = never_faults(function, ub->size());
    if (watchers.list.empty() && followers.size() <= 1 && function.cannot_fault)
        return data_.defer(state(), call, followers.empty() ? nullptr : std::move(followers.front()));
    for (const auto& follower : followers) watchers.list.push_back(follower.get());
    data_.run(state(), call, watchers.as_one());
}

void VectorUnit::execute_so_far(VectorRecorder& recorder, isa::Ctrl ctrl) {
    data_.catch_up();
    AllWatchers watchers;
    task_->tell(RecordingExecutes{core_, recorder.result(), watchers.list});
    recorder.execute_so_far(ub->bytes(), ctrl, squeeze_, watchers.as_one());
}

uint64_t VectorUnit::read_ar() {
    data_.catch_up();
    return squeeze_.ar;
}

}  // namespace davsim::model
