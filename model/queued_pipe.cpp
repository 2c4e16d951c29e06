#include "model/queued_pipe.h"

namespace davsim::model {

QueuedPipe::QueuedPipe(const sc_core::sc_module_name& name, const CoreContext& core, isa::Pipe pipe, uint32_t depth)
    : sc_module(name), core_(core), pipe_(pipe), depth_(depth), result_{std::string(name_of(pipe))} {
    SC_METHOD(advance);
    sensitive << wake_ << core.signals.news_for(pipe);
    dont_initialize();
}

void QueuedPipe::push(Command command) {
    queue_.push_back(std::move(command));
    if (queue_.size() == 1) wake_.notify(sc_core::SC_ZERO_TIME);
}

// Does all that can be done in this cycle, and then sleeps until the next cycle in which something is due.
void QueuedPipe::advance() {
    try {
        finish_due();
        while (!queue_.empty() && next_start_ <= now() && try_start(queue_.front())) {
            queue_.pop_front();
            finish_due();
        }
    } catch (const isa::Fault& fault) {
        core_.stop(fault, pipe_, site_);
        return;
    }
    // Of several notifications, an event keeps the earliest.
    if (!under_way_.empty()) wake_.notify(duration(under_way_.front().done - now()));
    if (!queue_.empty() && next_start_ > now()) wake_.notify(duration(next_start_ - now()));
    progress_.notify();
}

bool QueuedPipe::try_start(Command& command) {
    site_ = command.site;
    if (const auto* wait = std::get_if<WaitFlag>(&command.action)) return core_.signals.try_wait(wait->flag);
    if (const auto* get = std::get_if<GetBuffer>(&command.action)) return core_.signals.may_get(get->ticket);
    if (std::holds_alternative<Barrier>(command.action)) return under_way_.empty();

    if (std::holds_alternative<SetFlag>(command.action) || std::holds_alternative<ReleaseBuffer>(command.action)) {
        // It follows the earlier work, and holds up none of the later.
        under_way_.push_back({std::move(command), std::max(now(), work_done_) + core_.chip.settings.flag_latency});
    } else {
        start_work(command);
    }
    return true;
}

void QueuedPipe::start_work(Command& command) {
    const Schedule schedule = start(command);
    const Cycles done = std::max(schedule.done, work_done_);
    result_.busy_cycles += done - std::max(now(), work_done_);
    ++result_.instructions;
    next_start_ = schedule.next_start;
    work_done_ = done;
    under_way_.push_back({std::move(command), done});
}

void QueuedPipe::finish_due() {
    for (; !under_way_.empty() && under_way_.front().done <= now(); under_way_.pop_front()) {
        const Command& command = under_way_.front().command;
        site_ = command.site;
        if (const auto* set = std::get_if<SetFlag>(&command.action)) {
            core_.signals.set(set->flag);
        } else if (const auto* release = std::get_if<ReleaseBuffer>(&command.action)) {
            core_.signals.release(release->ticket);
        } else {
            finish(command);
        }
    }
}

std::optional<FindingSite> QueuedPipe::blockage() const {
    if (queue_.empty()) return std::nullopt;
    const Command& command = queue_.front();
    const auto* wait = std::get_if<WaitFlag>(&command.action);
    return finding_site(core_.name, pipe_, command.site,
                        wait != nullptr ? core_.signals.explain_wait(wait->flag)
                                        : core_.signals.explain_wait(std::get<GetBuffer>(command.action).ticket));
}

}  // namespace davsim::model
