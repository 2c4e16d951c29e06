#include "model/observers/profile/instruction_table.h"

#include <limits>

#include "model/base/events/thread_events.h"

namespace davsim::model {
namespace {

std::string no_detail() { return ""; }

// A vector function's command stands where it opens, and that of a SIMT function where it is called.
Frames function_frames_of(const Command& command) {
    if (std::holds_alternative<VectorCall>(command.action)) return frames_of(command.site);
    const auto* call = std::get_if<ThreadsCall>(&command.action);
    if (call == nullptr) return {};
    Frames frames = frames_of(call->block->function->site);
    std::ranges::copy(frames_of(command.site), std::back_inserter(frames));
    return frames;
}

}  // namespace

template <typename Describe>
uint32_t InstructionTable::find(const Key& key, Describe detail) {
    Recent& recent = recent_[Hash()(key) >> (std::numeric_limits<size_t>::digits - kRecentBits)];
    // Names are literals, so their addresses will do.
    const bool is_there = recent.key.site == key.site && recent.key.name.data() == key.name.data() &&
                          recent.key.pipe == key.pipe && recent.key.operand == key.operand;
    if (!is_there) recent = {key, find_or_add(key, detail)};
    return recent.index;
}

template <typename Describe>
uint32_t InstructionTable::find_or_add(const Key& key, Describe detail) {
    const auto [entry, is_new] = by_key_.try_emplace(key);
    if (!is_new) return entry->second;
    InstructionProfile row{frames_of(key.site), std::string(key.name), key.pipe, detail()};
    const std::string source = fmt::format("{}{} {} {}", source_key(key.site), row.name, name_of(row.pipe), row.detail);
    entry->second = by_source_.try_emplace(source, rows_.size()).first->second;
    if (entry->second == rows_.size()) rows_.push_back(std::move(row));
    return entry->second;
}

// Details follow the vendor's trace, which users' scripts read.
template <typename SetOrWait>
uint32_t InstructionTable::of_sync(Key key, const SetOrWait& what) {
    key.operand = std::visit([](const auto& each) { return each.id; }, what);
    const Flag* flag = std::get_if<Flag>(&what);
    if (flag == nullptr) return find(key, [&] { return fmt::format("ID:{}", key.operand); });
    key.operand = flag->id << 8 | static_cast<uint32_t>(key.pipe == flag->from ? flag->to : flag->from);
    return find(key, [&] {
        return fmt::format("PIPE:{},TRIGGERPIPE:{},FLAGID:{}", name_of(flag->from), name_of(flag->to), flag->id);
    });
}

uint32_t InstructionTable::of(isa::Pipe pipe, const Command& command) {
    const Key key{command.site, pipe, command.mnemonic(), 0};
    if (const auto* set = std::get_if<Set>(&command.action)) return of_sync(key, *set);
    if (const auto* wait = std::get_if<Wait>(&command.action)) return of_sync(key, *wait);
    const size_t known = by_key_.size();
    const uint32_t index = find(key, no_detail);
    if (by_key_.size() > known && !std::holds_alternative<PipeBarrier>(command.action)) {
        works_.emplace(std::pair(pipe, command.site), index);
        rows_[index].function = function_frames_of(command);
    }
    return index;
}

std::optional<uint32_t> InstructionTable::of_work(isa::Pipe pipe, const isa::Site* site) const {
    const auto work = works_.find({pipe, site});
    return work != works_.end() ? std::optional(work->second) : std::nullopt;
}

uint32_t InstructionTable::of_block_start() { return find({nullptr, isa::Pipe::S, "BLOCK_START", 0}, no_detail); }

uint32_t InstructionTable::of_scalar_wait(const isa::Site* site) {
    return find({site, isa::Pipe::S, "WAIT_PIPE", 0}, no_detail);
}

uint32_t InstructionTable::of_scalar_code(const isa::Site* site) {
    const uint32_t index = find({site, isa::Pipe::S, "SCALAR", 0}, no_detail);
    rows_[index].is_scalar_code = true;
    return index;
}

}  // namespace davsim::model
