#include "model/profile/instruction_table.h"

#include "model/findings.h"
#include "model/pipes/paths.h"

namespace davsim::model {
namespace {

using isa::Pipe;

// Names and details follow the vendor's trace, which users' scripts read.
struct Signal {
    std::string_view name;
    uint32_t id;
    std::optional<Flag> flag = std::nullopt;
};

Signal signal_of(const Post& post) {
    if (const auto* flag = std::get_if<Flag>(&post)) return {"SET_FLAG", flag->id, *flag};
    if (const auto* ticket = std::get_if<BufferTicket>(&post)) return {"RLS_BUF", ticket->id};
    const auto& set = std::get<CrossCoreSet>(post);
    return {set.mode == CrossCoreMode::OnePeer ? "SET_INTRA_BLOCK" : "SET_CROSS_CORE", set.id};
}

Signal signal_of(const Wait& wait) {
    if (const auto* flag = std::get_if<Flag>(&wait)) return {"WAIT_FLAG", flag->id, *flag};
    if (const auto* ticket = std::get_if<BufferTicket>(&wait)) return {"GET_BUF", ticket->id};
    const auto& counter = std::get<Counter>(wait);
    return {counter.intra_block ? "WAIT_INTRA_BLOCK" : "WAIT_CROSS_CORE", counter.id};
}

std::string no_detail() { return ""; }

}  // namespace

template <typename Describe>
uint32_t InstructionTable::find(const Key& key, Describe detail) {
    const auto [entry, is_new] = by_key_.try_emplace(key);
    if (!is_new) return entry->second;
    InstructionProfile row{
        frames_of(key.site), std::string(key.name), std::string(name_of(key.pipe)), detail(), {}, {}};
    const std::string place = fmt::format("{}{} {} {}", place_of(key.site), row.name, row.pipe, row.detail);
    entry->second = by_place_.try_emplace(place, rows_.size()).first->second;
    if (entry->second == rows_.size()) rows_.push_back(std::move(row));
    return entry->second;
}

uint32_t InstructionTable::of(Pipe pipe, const Command& command) {
    if (const auto* operation = std::get_if<OperationCall>(&command.action)) {
        return find({command.site, pipe, info((*operation)->work.path).mnemonic, 0}, no_detail);
    }
    if (std::holds_alternative<VectorCall>(command.action)) return find({command.site, pipe, "VF", 0}, no_detail);
    if (std::holds_alternative<Barrier>(command.action)) return find({command.site, pipe, "BAR", 0}, no_detail);

    const auto* post = std::get_if<Post>(&command.action);
    const Signal signal = post != nullptr ? signal_of(*post) : signal_of(std::get<Wait>(command.action));
    if (!signal.flag) {
        return find({command.site, pipe, signal.name, signal.id}, [&] { return fmt::format("ID:{}", signal.id); });
    }
    const auto [from, to, id, memory] = *signal.flag;
    const auto peer = static_cast<uint32_t>(post != nullptr ? to : from);
    return find({command.site, pipe, signal.name, id << 8 | peer}, [&] {
        return fmt::format("PIPE:{},TRIGGERPIPE:{},FLAGID:{}", name_of(signal.flag->from), name_of(signal.flag->to),
                           signal.id);
    });
}

uint32_t InstructionTable::of_scalar(const isa::Site* site, std::string_view name) {
    return find({site, Pipe::S, name, 0}, no_detail);
}

std::string_view stall_cause(const Command& command, const Postings& postings) {
    const auto* wait = std::get_if<Wait>(&command.action);
    if (wait == nullptr) return std::holds_alternative<Barrier>(command.action) ? "barrier" : "unit flag";
    if (std::holds_alternative<Counter>(*wait)) return "other core";
    // A buffer has a posting from each pipe that has released it, and the last one counts.
    const auto last = std::ranges::max_element(postings, {}, [](const auto& posting) { return posting->path.end(); });
    return last == postings.end() ? "barrier" : name_of((*last)->lane.pipe);
}

}  // namespace davsim::model
