#include "model/hardware/pipes/queued_pipe.h"

#include <algorithm>

#include "model/hardware/common/host_stack.h"

namespace davsim::model {

// A chip has hundreds of pipes and most programs use a few, so each gets its process when it is first needed.
void QueuedPipe::spawn() {
    state_ = std::make_unique<State>();
    sc_core::sc_spawn_options options;
    options.spawn_method();
    options.dont_initialize();
    options.set_sensitivity(&state_->wake);
    options.set_sensitivity(&flags->news_for(pipe()));
    sc_core::sc_spawn([this] { advance(); }, nullptr, &options);
}

void QueuedPipe::start(Task& task) {
    if (!state_) spawn();
    task_ = &task;
    depth_ = task.settings.queue_depths.at(pipe());
    flag_latency_ = task.settings.flag_latency;
    counters_ = {pipe()};
}

void QueuedPipe::release() {
    State& state = *state_;
    state.queue.clear();
    state.under_way.clear();
    state.sets.clear();
    state.next_start = state.work_done = 0;
    state.wake.cancel();
    task_ = nullptr;
}

void QueuedPipe::push(Command command) {
    state_->queue.push_back({std::move(command), task_->now()});
    if (state_->queue.size() == 1) state_->wake.notify(sc_core::SC_ZERO_TIME);
}

// Does all that can be done in this cycle, and then sleeps until the next cycle in which something is due.
void QueuedPipe::advance() {
    back_on_host_stack();
    if (task_ == nullptr || task_->fault()) return;
    State& state = *state_;
    const Cycles now = task_->now();
    try {
        finish_due(now);
        while (!state.queue.empty() && state.next_start <= now && try_take(state.queue.front(), now)) {
            state.queue.pop_front();
            finish_due(now);
        }
    } catch (const std::exception& failure) {
        return task_->stop(failure, id_, state.site);
    }
    // Of several notifications, an event keeps the earliest.
    const auto wake_at = [&](Cycles cycle) {
        if (cycle != kOpen) state.wake.notify(task_->duration(cycle - now));
    };
    if (!state.under_way.empty()) wake_at(state.under_way.front().cycle);
    if (!state.sets.empty()) wake_at(state.sets.front().signal->cycle);
    if (!state.queue.empty() && state.next_start > now) wake_at(state.next_start);
    if (std::exchange(state.is_watched, false)) state.progress.notify();
}

bool QueuedPipe::try_take(Timed& queued, Cycles now) {
    const Command& command = queued.command;
    state_->site = command.site;
    if (const auto* wait = std::get_if<Wait>(&command.action)) {
        const std::optional<Signals> signals = flags->try_wait(*wait);
        if (signals) task_->tell(WaitPassed{now, id_, command, *signals});
        return signals.has_value();
    }
    if (std::holds_alternative<PipeBarrier>(command.action)) {
        if (drained()) task_->tell(BarrierPassed{now, id_, command});
        return drained();
    }
    const auto* set = std::get_if<Set>(&command.action);
    if (set == nullptr) return try_take_work(queued, now);

    // It follows the earlier work, and holds up none of the later.
    SignalHandle signal = task_->signals.make(id_, command.site, std::max(now, work_done()) + flag_latency_);
    task_->tell(SetStarted{now, command, *signal});
    state_->sets.push_back({*set, std::move(signal)});
    return true;
}

bool QueuedPipe::try_take_work(Timed& queued, Cycles now) {
    std::optional<Slot> slot = try_start(queued.command, queued.cycle);
    if (!slot) return false;
    const bool is_open = slot->done == kOpen;
    if (is_open) slot = {now, now, now};
    slot->done = std::max(slot->done, work_done());
    counters_.busy_cycles += slot->done - std::max(now, work_done());
    ++counters_.instructions;
    task_->tell(WorkStarted{now, id_, queued.command, *slot});
    state_->next_start = is_open ? kOpen : slot->next_start;
    state_->work_done = slot->done;
    state_->under_way.push_back({std::move(queued.command), is_open ? kOpen : slot->done});
    return true;
}

void QueuedPipe::end_open_work() {
    State& state = *state_;
    const Cycles now = task_->now();
    counters_.busy_cycles += now - state.work_done;
    state.under_way.front().cycle = state.next_start = state.work_done = now;
    state.wake.notify(sc_core::SC_ZERO_TIME);
}

void QueuedPipe::finish_due(Cycles now) {
    State& state = *state_;
    for (; !state.under_way.empty() && state.under_way.front().cycle <= now; state.under_way.pop_front()) {
        const Command& command = state.under_way.front().command;
        state.site = command.site;
        finish(command);
        task_->tell(WorkFinished{now, id_, command});
    }
    for (; !state.sets.empty() && state.sets.front().signal->cycle <= now; state.sets.pop_front())
        flags->set(state.sets.front().what, std::move(state.sets.front().signal));
}

bool QueuedPipe::conflicts_with(isa::Space space, uint64_t address, uint64_t bytes, bool write) const {
    const auto conflicts = [&](const Timed& each) { return each.command.conflicts_with(space, address, bytes, write); };
    return std::ranges::any_of(state_->queue, conflicts) || std::ranges::any_of(state_->under_way, conflicts);
}

std::optional<Blockage> QueuedPipe::blockage() const {
    if (state_->queue.empty()) return std::nullopt;
    const Command& command = state_->queue.front().command;
    if (const auto* wait = std::get_if<Wait>(&command.action)) return flags->explain(pipe(), command.site, *wait);
    const bool is_mmad = pipe() == isa::Pipe::M;
    return Blockage{id_, command.site,
                    is_mmad ? "waits for a Fixpipe with unit flag 3 to empty its part of L0C"
                            : "waits for an Mmad with unit flag 3 to fill its part of L0C",
                    PipeId{id_.core, is_mmad ? isa::Pipe::FIX : isa::Pipe::M}};
}

}  // namespace davsim::model
