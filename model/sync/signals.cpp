#include "model/sync/signals.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/findings.h"
#include "model/sync/cross_core.h"

namespace davsim::model {
namespace {

using isa::Fault;
using isa::FaultKind;
using isa::Pipe;

uint32_t checked_id(uint64_t id, uint64_t count, std::string_view kind) {
    if (id < count) return static_cast<uint32_t>(id);
    throw Fault(FaultKind::FlagMisuse, fmt::format("{} id {} is out of range; ids run from 0 to {}", kind,
                                                   static_cast<int64_t>(id), count - 1));
}

std::string name_of(Counter counter) {
    return fmt::format("cross-core flag {} of {}", counter.id, counter.intra_block ? "mode 4" : "modes 0 to 2");
}

}  // namespace

bool Signals::Counts::take() {
    if (waits == sets) return false;
    ++waits;
    return true;
}

std::string Signals::Counts::describe() const {
    return fmt::format("sets so far: {}; this is wait {}", sets, waits + 1);
}

Signals::Signals(const sc_core::sc_module_name& name, CoreId core, const Settings& settings, CrossCore& network)
    : sc_module(name), core_(core), network_(network), flag_ids_(settings.flag_ids), buffers_(settings.buffer_ids) {
    network.join(core, *this);
}

Pipe Signals::pipe(uint64_t number) const {
    const auto named = static_cast<Pipe>(number);
    if (number > UINT8_MAX || model::name_of(named).empty()) {
        throw Fault(FaultKind::IllegalInstruction,
                    fmt::format("there is no pipe number {}", static_cast<int64_t>(number)));
    }
    if (named == Pipe::All) throw Fault(FaultKind::IllegalInstruction, "only pipe_barrier takes PIPE_ALL");
    if (named != Pipe::S && std::ranges::count(core_.queued_pipes(), named) == 0) {
        std::string own = "S";
        for (const Pipe other : core_.queued_pipes()) own += fmt::format(", {}", model::name_of(other));
        throw Fault(FaultKind::IllegalInstruction, fmt::format("a {} core has no PIPE_{}; its pipes are {}",
                                                               core_.kind(), model::name_of(named), own));
    }
    return named;
}

Flag Signals::flag(uint64_t from, uint64_t to, uint64_t id) const {
    return {pipe(from), pipe(to), checked_id(id, flag_ids_, "event")};
}

BufferTicket Signals::ticket_to_get(uint64_t id) const {
    const uint32_t checked = checked_id(id, buffers_.size(), "buffer");
    return {checked, buffers_[checked].issued};
}

BufferTicket Signals::ticket_to_release(uint64_t id) {
    const BufferTicket ticket = ticket_to_get(id);
    buffers_[id].pending.insert(buffers_[id].issued++);
    return ticket;
}

Counter Signals::counter(bool intra_block, uint64_t id) const {
    if (!intra_block) return {false, static_cast<uint32_t>(id % Counter::kIds)};
    // PTO's vector cores name the flag as the cube core does, with or without the offset.
    const uint32_t checked = checked_id(id, kVectorsPerCluster * Counter::kIds, "cross-core flag");
    return {true, core_.is_cube ? checked : checked % Counter::kIds};
}

void Signals::post(const Post& post, Pipe pipe, const isa::Site* site) {
    if (const auto* flag = std::get_if<Flag>(&post)) {
        ++flags_[*flag].sets;
        news_for(flag->to).notify(sc_core::SC_ZERO_TIME);
    } else if (const auto* ticket = std::get_if<BufferTicket>(&post)) {
        buffers_[ticket->id].pending.erase(ticket->releases);
        tell_all_pipes();
    } else {
        network_.send({core_, pipe, site, std::get<CrossCoreSet>(post)});
    }
}

bool Signals::try_wait(const Wait& wait) {
    if (const auto* flag = std::get_if<Flag>(&wait)) return flags_[*flag].take();
    if (const auto* counter = std::get_if<Counter>(&wait)) return counters_[*counter].take();
    const auto& ticket = std::get<BufferTicket>(wait);
    const std::set<uint64_t>& pending = buffers_[ticket.id].pending;
    return pending.empty() || *pending.begin() >= ticket.releases;
}

std::string Signals::explain(const Wait& wait) const {
    if (const auto* flag = std::get_if<Flag>(&wait)) {
        return fmt::format("waits for flag {} from {} ({})", flag->id, model::name_of(flag->from),
                           flags_.at(*flag).describe());
    }
    if (const auto* counter = std::get_if<Counter>(&wait)) {
        return fmt::format("waits for {} ({})", name_of(*counter), counters_.at(*counter).describe());
    }
    return fmt::format("waits for buffer {} to be released", std::get<BufferTicket>(wait).id);
}

void Signals::raise(Counter counter) {
    Counts& counts = counters_[counter];
    if (counts.sets - counts.waits == Counter::kMostCounts) {
        throw Fault(FaultKind::FlagMisuse,
                    fmt::format("{} is set again on {} with {} counts not yet waited for, which is all that it holds",
                                name_of(counter), core_.name(), Counter::kMostCounts));
    }
    ++counts.sets;
    tell_all_pipes();
}

void Signals::tell_all_pipes() {
    news_for(Pipe::S).notify(sc_core::SC_ZERO_TIME);
    for (const Pipe pipe : core_.queued_pipes()) news_for(pipe).notify(sc_core::SC_ZERO_TIME);
}

void Signals::clear() {
    flags_.clear();
    buffers_.assign(buffers_.size(), {});
}

}  // namespace davsim::model
