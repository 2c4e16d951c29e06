#include "model/sync/signals.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/findings.h"
#include "model/memory/cluster_memories.h"
#include "model/sync/cross_core.h"

namespace davsim::model {
namespace {

using isa::Fault;
using isa::FaultKind;
using isa::Pipe;

uint32_t checked_id(uint64_t id, uint64_t count, std::string_view kind) {
    if (id < count) return static_cast<uint32_t>(id);
    throw Fault(FaultKind::FlagMisuse,
                fmt::format("{} id {} is out of range; ids run from 0 to {}, and a card would take it for id {}", kind,
                            static_cast<int64_t>(id), count - 1, id % count));
}

std::string short_name(Flag flag) {
    if (flag.memory == isa::Space::Unknown) return fmt::format("flag {}", flag.id);
    return fmt::format("flag {} of {}", flag.id, name_of(flag.memory));
}

}  // namespace

std::string name_of(Flag flag) {
    return fmt::format("{} from {} to {}", short_name(flag), name_of(flag.from), name_of(flag.to));
}

std::string name_of(Counter counter) {
    return fmt::format("cross-core flag {} of {}", counter.id, counter.intra_block ? "mode 4" : "modes 0 to 2");
}

std::optional<Postings> Signals::Counts::take() {
    if (pending.empty()) return std::nullopt;
    ++waits;
    Postings first = std::move(pending.front());
    pending.pop_front();
    return first;
}

std::string Signals::Counts::describe() const {
    return fmt::format("sets so far: {}; this is wait {}", waits + pending.size(), waits + 1);
}

Signals::Signals(const sc_core::sc_module_name& name, CoreId core, const Settings& settings, CrossCore& network)
    : sc_module(name),
      core_(core),
      network_(network),
      flag_ids_(settings.flag_ids),
      most_counts_(settings.most_counts),
      buffers_(settings.buffer_ids) {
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

Flag Signals::memory_flag(uint64_t from, uint64_t to, uint64_t id, uint64_t memory) const {
    using enum isa::Space;
    constexpr uint64_t kIds = 4;
    const Flag flag{pipe(from), pipe(to), checked_id(id, kIds, "hset_flag and hwait_flag's"),
                    static_cast<isa::Space>(memory)};
    const auto joins_m_and = [&](Pipe other) {
        return (flag.from == Pipe::M && flag.to == other) || (flag.from == other && flag.to == Pipe::M);
    };
    const bool operand = flag.memory == L0A || flag.memory == L0B || flag.memory == BiasTable;
    if (operand ? joins_m_and(Pipe::MTE1) : flag.memory == L0C && joins_m_and(Pipe::FIX)) return flag;
    throw Fault(
        FaultKind::IllegalInstruction,
        "hset_flag and hwait_flag guard L0A, L0B or the bias table between MTE1 and M, or L0C between M and FIX");
}

BufferTicket Signals::ticket_to_get(uint64_t id) const {
    const uint32_t checked = checked_id(id, buffers_.size(), "buffer");
    return {checked, buffers_[checked].issued};
}

BufferTicket Signals::ticket_to_release(Pipe pipe, uint64_t id) {
    const BufferTicket ticket = ticket_to_get(id);
    buffers_[id].pending.emplace(buffers_[id].issued++, pipe);
    return ticket;
}

Counter Signals::counter(bool intra_block, uint64_t id) const {
    if (!intra_block) return {false, static_cast<uint32_t>(id % Counter::kIds)};
    // PTO's vector cores name the flag as the cube core does, with or without the offset.
    const uint32_t checked = checked_id(id, kVectorsPerCluster * Counter::kIds, "cross-core flag");
    return {true, core_.is_cube ? checked : checked % Counter::kIds};
}

void Signals::post(const Post& post, std::shared_ptr<const Posting> posting) {
    if (const auto* flag = std::get_if<Flag>(&post)) {
        flags_[*flag].pending.push_back({std::move(posting)});
        news_for(flag->to).notify(sc_core::SC_ZERO_TIME);
    } else if (const auto* ticket = std::get_if<BufferTicket>(&post)) {
        Buffer& buffer = buffers_[ticket->id];
        buffer.pending.erase(ticket->releases);
        // An earlier release of this pipe is still wanted if a get between the two has yet to pass.
        std::erase_if(buffer.released, [&](const Release& old) {
            const auto get = buffer.awaited.upper_bound(old.number);
            return old.posting->lane.pipe == posting->lane.pipe &&
                   (get == buffer.awaited.end() || *get > ticket->releases);
        });
        buffer.released.push_back({ticket->releases, std::move(posting)});
        tell_all_pipes();
    } else {
        network_.send({std::move(posting), std::get<CrossCoreSet>(post)});
    }
}

std::optional<Postings> Signals::try_wait(const Wait& wait) {
    if (const auto* flag = std::get_if<Flag>(&wait)) return flags_[*flag].take();
    if (const auto* counter = std::get_if<Counter>(&wait)) return counters_[*counter].take();
    const auto& ticket = std::get<BufferTicket>(wait);
    Buffer& buffer = buffers_[ticket.id];
    if (!buffer.pending.empty() && buffer.pending.begin()->first < ticket.releases) return std::nullopt;
    buffer.awaited.erase(buffer.awaited.find(ticket.releases));
    // A later release may have happened already, but orders nothing here.
    Postings earlier;
    for (const Release& release : buffer.released) {
        if (release.number < ticket.releases) earlier.push_back(release.posting);
    }
    return earlier;
}

Blockage Signals::explain(Pipe waiter, const isa::Site* site, const Wait& wait) const {
    Blockage blockage{{core_, waiter}, site, "", std::nullopt};
    if (const auto* flag = std::get_if<Flag>(&wait)) {
        blockage.note = fmt::format("waits for {} from {} ({})", short_name(*flag), model::name_of(flag->from),
                                    flags_.at(*flag).describe());
        blockage.awaited = {core_, flag->from};
    } else if (const auto* counter = std::get_if<Counter>(&wait)) {
        blockage.note = fmt::format("waits for {} ({})", name_of(*counter), counters_.at(*counter).describe());
        if (const auto sender = network_.missing_sender(core_, *counter)) blockage.awaited = {*sender, Pipe::All};
    } else {
        const uint32_t id = std::get<BufferTicket>(wait).id;
        const Pipe holder = buffers_[id].pending.begin()->second;
        blockage.note = fmt::format("waits for buffer {} to be released by {}", id, model::name_of(holder));
        blockage.awaited = {core_, holder};
    }
    return blockage;
}

void Signals::raise(Counter counter, const Postings& sets) {
    Counts& counts = counters_[counter];
    if (counts.pending.size() == most_counts_) {
        throw Fault(FaultKind::FlagMisuse,
                    fmt::format("{} is set again on {} with {} counts not yet waited for, which is all that it holds",
                                name_of(counter), core_.name(), most_counts_));
    }
    counts.pending.push_back(sets);
    tell_all_pipes();
}

std::vector<std::pair<Counter, Postings>> Signals::counts_left() const {
    std::vector<std::pair<Counter, Postings>> left;
    for (const auto& [counter, counts] : counters_) {
        for (const Postings& sets : counts.pending) left.emplace_back(counter, sets);
    }
    return left;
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
