#include "model/signals.h"

#include <fmt/format.h>

#include "model/findings.h"

namespace davsim::model {

using isa::Fault;
using isa::FaultKind;
using isa::Pipe;

Signals::Signals(const sc_core::sc_module_name& name, const Settings& settings)
    : sc_module(name), flag_ids_(settings.flag_ids), buffers_(settings.buffer_ids) {}

Pipe Signals::pipe(uint64_t number) {
    const auto named = static_cast<Pipe>(number);
    if (number > UINT8_MAX || name_of(named).empty()) {
        throw Fault(FaultKind::IllegalInstruction,
                    fmt::format("there is no pipe number {}", static_cast<int64_t>(number)));
    }
    if (named == Pipe::All) throw Fault(FaultKind::IllegalInstruction, "only pipe_barrier takes PIPE_ALL");
    if (named == Pipe::M || named == Pipe::MTE1 || named == Pipe::FIX) {
        throw Fault(FaultKind::IllegalInstruction, fmt::format("a vector core has no PIPE_{}", name_of(named)));
    }
    return named;
}

Flag Signals::flag(uint64_t from, uint64_t to, uint64_t id) const {
    if (id >= flag_ids_) {
        throw Fault(FaultKind::FlagMisuse, fmt::format("event id {} is out of range; ids run from 0 to {}",
                                                       static_cast<int64_t>(id), flag_ids_ - 1));
    }
    return {pipe(from), pipe(to), static_cast<uint32_t>(id)};
}

void Signals::check_buffer(uint64_t id) const {
    if (id >= buffers_.size()) {
        throw Fault(FaultKind::FlagMisuse, fmt::format("buffer id {} is out of range; ids run from 0 to {}",
                                                       static_cast<int64_t>(id), buffers_.size() - 1));
    }
}

BufferTicket Signals::ticket_to_get(uint64_t id) const {
    check_buffer(id);
    return {static_cast<uint32_t>(id), buffers_[id].issued};
}

BufferTicket Signals::ticket_to_release(uint64_t id) {
    const BufferTicket ticket = ticket_to_get(id);
    buffers_[id].pending.insert(buffers_[id].issued++);
    return ticket;
}

void Signals::set(const Flag& flag) {
    ++flags_[flag].sets;
    news_[static_cast<size_t>(flag.to)].notify(sc_core::SC_ZERO_TIME);
}

bool Signals::try_wait(const Flag& flag) {
    FlagCounts& counts = flags_[flag];
    if (counts.waits == counts.sets) return false;
    ++counts.waits;
    return true;
}

void Signals::release(const BufferTicket& ticket) {
    buffers_[ticket.id].pending.erase(ticket.releases);
    for (sc_core::sc_event& news : news_) news.notify(sc_core::SC_ZERO_TIME);
}

bool Signals::may_get(const BufferTicket& ticket) const {
    const std::set<uint64_t>& pending = buffers_[ticket.id].pending;
    return pending.empty() || *pending.begin() >= ticket.releases;
}

std::string Signals::explain_wait(const Flag& flag) const {
    const FlagCounts& counts = flags_.at(flag);
    return fmt::format("waits for flag {} from {} (sets so far: {}; this is wait {})", flag.id, name_of(flag.from),
                       counts.sets, counts.waits + 1);
}

std::string Signals::explain_wait(const BufferTicket& ticket) const {
    return fmt::format("waits for buffer {} to be released", ticket.id);
}

void Signals::clear() {
    flags_.clear();
    buffers_.assign(buffers_.size(), {});
}

}  // namespace davsim::model
