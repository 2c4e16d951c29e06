#include "model/pipes/queued_pipe.h"

#include <algorithm>

#include "model/host_stack.h"

namespace davsim::model {

QueuedPipe::QueuedPipe(const sc_core::sc_module_name& name, const CoreContext& core, isa::Pipe pipe)
    : sc_module(name),
      core_(core),
      pipe_(pipe),
      depth_(core.chip.settings.queue_depths.at(pipe)),
      result_{std::string(name_of(pipe))} {
    SC_METHOD(advance);
    sensitive << wake_ << core.signals.news_for(pipe);
    dont_initialize();
}

void QueuedPipe::push(Command command) {
    core_.chip.checkers.issued(lane());
    if (core_.chip.profiler) core_.chip.profiler->issued(lane(), command);
    command.issued = now();
    queue_.push_back(std::move(command));
    if (queue_.size() == 1) wake_.notify(sc_core::SC_ZERO_TIME);
}

// Does all that can be done in this cycle, and then sleeps until the next cycle in which something is due.
void QueuedPipe::advance() {
    back_on_host_stack();
    try {
        finish_due();
        while (!queue_.empty() && next_start_ <= now() && try_take(queue_.front())) {
            queue_.pop_front();
            finish_due();
        }
    } catch (const isa::Fault& fault) {
        core_.stop(fault, pipe_, site_);
        return;
    }
    // Of several notifications, an event keeps the earliest.
    if (!under_way_.empty()) wake_.notify(duration(under_way_.front().done - now()));
    if (!posted_.empty()) wake_.notify(duration(posted_.front().done - now()));
    if (!queue_.empty() && next_start_ > now()) wake_.notify(duration(next_start_ - now()));
    progress_.notify();
}

bool QueuedPipe::try_take(Command& command) {
    site_ = command.site;
    if (std::holds_alternative<Wait>(command.action)) return core_.try_wait(pipe_, command);
    if (std::holds_alternative<Barrier>(command.action)) {
        if (!drained()) return false;
        core_.chip.checkers.passed_barrier(lane());
        if (core_.chip.profiler) core_.chip.profiler->passed(lane(), command, {});
        return true;
    }
    if (!std::holds_alternative<Post>(command.action)) return try_take_work(command);

    // It follows the earlier work, and holds up none of the later.
    const Cycles done = std::max(now(), work_done_) + core_.chip.settings.flag_latency;
    posted_.push_back({std::get<Post>(command.action), core_.posting(pipe_, command, done), done});
    return true;
}

bool QueuedPipe::try_take_work(Command& command) {
    const std::optional<Slot> slot = try_start(command);
    if (!slot) return false;
    const Cycles done = std::max(slot->done, work_done_);
    result_.busy_cycles += done - std::max(now(), work_done_);
    ++result_.instructions;
    if (core_.chip.profiler) core_.chip.profiler->started(lane(), command, {slot->unhindered, slot->next_start, done});
    next_start_ = slot->next_start;
    work_done_ = done;
    under_way_.push_back({std::move(command), done});
    return true;
}

void QueuedPipe::finish_due() {
    for (; !under_way_.empty() && under_way_.front().done <= now(); under_way_.pop_front()) {
        site_ = under_way_.front().command.site;
        finish(under_way_.front().command);
    }
    for (; !posted_.empty() && posted_.front().done <= now(); posted_.pop_front()) {
        core_.signals.post(posted_.front().post, std::move(posted_.front().posting));
    }
}

bool QueuedPipe::conflicts_with(isa::Space space, uint64_t address, uint64_t bytes, bool write) const {
    const auto conflicts = [&](const Command& command) { return command.conflicts_with(space, address, bytes, write); };
    return std::ranges::any_of(queue_, conflicts) || std::ranges::any_of(under_way_, conflicts, &UnderWay::command);
}

std::optional<Blockage> QueuedPipe::blockage() const {
    if (queue_.empty()) return std::nullopt;
    const Command& command = queue_.front();
    if (const auto* wait = std::get_if<Wait>(&command.action)) return core_.signals.explain(pipe_, command.site, *wait);
    const bool is_mmad = pipe_ == isa::Pipe::M;
    return Blockage{lane(), command.site,
                    is_mmad ? "waits for a Fixpipe with unit flag 3 to empty its part of L0C"
                            : "waits for an Mmad with unit flag 3 to fill its part of L0C",
                    Lane{core_.id, is_mmad ? isa::Pipe::FIX : isa::Pipe::M}};
}

}  // namespace davsim::model
