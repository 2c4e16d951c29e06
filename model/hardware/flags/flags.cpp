#include "model/hardware/flags/flags.h"

namespace davsim::model {
namespace {

std::string why_blocks_cannot_meet(const Task& task) {
    const std::string rule =
        fmt::format("a barrier over all cores needs all {} blocks to run at once", task.launch.blocks);
    if (task.launch.blocks <= task.resident_blocks()) return rule + ", but other launches hold some of the cores";
    return fmt::format("{0}, but the chip runs only {1}; launch at most {1} blocks, and loop over the work in each",
                       rule, task.resident_blocks());
}

}  // namespace

std::optional<Signals> Flags::Counts::take() {
    if (pending.empty()) return std::nullopt;
    ++waits;
    Signals first = std::move(pending.front());
    pending.pop_front();
    return first;
}

std::string Flags::Counts::describe() const {
    return fmt::format("sets so far: {}; this is wait {}", waits + pending.size(), waits + 1);
}

void Flags::start(Task& task) {
    task_ = &task;
    if (!news_) news_ = std::make_unique<std::array<sc_core::sc_event, kPipeNumbers>>();
    unit_flags_ = UnitFlags(core_.is_cube ? task.settings.memory_bytes.at(isa::Space::L0C) : 0);
    network->join(task, core_, *this);
}

void Flags::start_block() {
    flags_.clear();
    locks_.clear();
    unit_flags_.clear();
}

void Flags::tell_counts_left() const {
    for (const auto& [counter, counts] : counters_) {
        for (const Signals& sets : counts.pending) task_->tell(CountLeft{core_, counter, sets});
    }
}

void Flags::release() {
    start_block();
    counters_.clear();
    task_ = nullptr;
}

void Flags::set(const Set& what, SignalHandle signal) {
    if (const auto* flag = std::get_if<Flag>(&what)) {
        flags_[*flag].pending.push_back({std::move(signal)});
        news_for(flag->to).notify(sc_core::SC_ZERO_TIME);
    } else if (const auto* ticket = std::get_if<BufferTicket>(&what)) {
        locks_.release(*ticket, std::move(signal));
        tell_all_pipes();
    } else {
        network->send(*task_, std::get<CrossCoreSet>(what), std::move(signal));
    }
}

std::optional<Signals> Flags::try_wait(const Wait& wait) {
    if (const auto* flag = std::get_if<Flag>(&wait)) return flags_[*flag].take();
    if (const auto* counter = std::get_if<Counter>(&wait))
        return stops_on_overrun(*counter) ? std::nullopt : counters_[*counter].take();
    return locks_.try_get(std::get<BufferTicket>(wait));
}

Blockage Flags::explain(isa::Pipe waiter, const isa::Site* site, const Wait& wait) const {
    Blockage blockage{{core_, waiter}, site, "", std::nullopt};
    if (const auto* flag = std::get_if<Flag>(&wait)) {
        blockage.note = fmt::format("waits for {} from {} ({})", short_name_of(*flag), name_of(flag->from),
                                    flags_.at(*flag).describe());
        blockage.awaited = {core_, flag->from};
    } else if (const auto* counter = std::get_if<Counter>(&wait)) {
        blockage.note = fmt::format("waits for {} ({})", name_of(*counter), counters_.at(*counter).describe());
        if (task_->lacks_cores() && network->meets_all_cores(*task_, core_, *counter)) {
            blockage.cause = why_blocks_cannot_meet(*task_);
        } else if (const auto sender = network->missing_sender(*task_, core_, *counter)) {
            blockage.awaited = {*sender, isa::Pipe::All};
        }
    } else {
        const auto& ticket = std::get<BufferTicket>(wait);
        const isa::Pipe holder = locks_.holder(ticket.id);
        blockage.note = fmt::format("waits for {} to be released by {}", name_of(ticket), name_of(holder));
        blockage.awaited = {core_, holder};
    }
    return blockage;
}

// An overrun harms only a counter that its core waits for. Mode 2 raises one on both vector cores, and the vendor's
// Matmul, which means only one of them, lets the other's run over.
void Flags::raise(Counter counter, const Signals& sets) {
    Counts& counts = counters_[counter];
    if (counts.pending.size() <= task_->settings.most_counts) counts.pending.push_back(sets);
    if (counts.waits == 0 || !stops_on_overrun(counter)) tell_all_pipes();
}

bool Flags::stops_on_overrun(Counter counter) {
    const Fifo<Signals>& pending = counters_[counter].pending;
    const uint32_t most = task_->settings.most_counts;
    if (pending.size() <= most) return false;
    const Signal& set = *std::prev(pending.end())->back();
    task_->stop(isa::Fault(isa::FaultKind::FlagMisuse,
                           fmt::format("{} is set again on {} with {} counts not yet waited for, which is all that it "
                                       "holds",
                                       name_of(counter), core_.name(), most)),
                set.from, set.site);
    return true;
}

void Flags::tell_all_pipes() {
    news_for(isa::Pipe::S).notify(sc_core::SC_ZERO_TIME);
    for (const isa::Pipe pipe : core_.queued_pipes()) news_for(pipe).notify(sc_core::SC_ZERO_TIME);
}

}  // namespace davsim::model
