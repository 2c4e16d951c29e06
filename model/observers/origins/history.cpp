#include "model/observers/origins/history.h"

#include <cstring>

#include "model/base/events/thread_events.h"
#include "model/observers/tracing/lanes.h"

namespace davsim::model::origins {
namespace {

bool changes_squeeze_registers(const isa::VectorInstruction& instruction) {
    return instruction.op == isa::VectorOp::Vsqz || isa::info(instruction.op).family == isa::VectorFamily::Streams;
}

}  // namespace

History::History(const Settings& settings, const GlobalMemory& gm)
    : gm_(gm), cores_(size_t{settings.clusters} * kCoresPerCluster), tracer_(settings, known_, itself_) {
    itself_.add(*this);
    tracer_.enable();
}

std::byte* History::gm_at(uint64_t address) {
    auto& [start, bytes] = *std::prev(first_gm_.upper_bound(address));
    return &bytes.at(address - start);
}

void History::add(Effect effect, uint64_t other_bytes) {
    settle_atomic();
    bytes_ += sizeof effect + other_bytes;
    is_whole() ? effects_.push_back(std::move(effect)) : effects_.clear();
}

uint64_t History::keep(const std::byte* data, uint64_t bytes) {
    stored_.insert(stored_.end(), data, data + bytes);
    return stored_.size() - bytes;
}

// The scalar unit tells of an atomic before it makes it.
void History::settle_atomic() {
    if (!std::exchange(atomic_is_open_, false) || !is_whole()) return;
    auto& atomic = std::get<ScalarEffect>(effects_.back().what);
    const isa::Memories& memories = *cores_[effects_.back().pipe.core.index()].memories;
    atomic.stored = keep(memories.at({atomic.space}, atomic.address), atomic.bytes);
}

void History::on(const LaunchStarted& /*event*/) {
    for (const auto& [address, allocation] : gm_.allocations()) {
        std::vector<std::byte>& copy = first_gm_[address - GlobalMemory::kMargin];
        copy.reserve(allocation.size + 2 * GlobalMemory::kMargin);
        copy.resize(GlobalMemory::kMargin);
        copy.insert(copy.end(), allocation.data, allocation.data + allocation.size);
        copy.resize(copy.size() + GlobalMemory::kMargin);
    }
}

void History::on(const LaunchEnded& /*event*/) { settle_atomic(); }

void History::on(const CoreJoined& event) { cores_[event.core.index()].memories = &event.memories; }

void History::on(const BlockStarted& event) { cores_[event.core.index()].scalar_unit = scalar_inputs_.add_reader(); }

void History::on(const Issued& event) {
    settle_atomic();
    const auto* call = std::get_if<VectorCall>(&event.command.action);
    if (call == nullptr || !is_whole()) return;
    Core& core = cores_[event.pipe.core.index()];
    core.queued.push_back(scalar_inputs_.call(core.scalar_unit, call->function));
}

void History::on(const ScalarAccessed& event) {
    if (!is_whole()) return;
    settle_atomic();
    const ScalarAccess& access = event.access;
    const Core& core = cores_[event.core.index()];
    ScalarEffect effect{access.space, access.kind, std::nullopt, static_cast<uint32_t>(access.bytes), access.address};
    if (effect.writes()) {
        effect.loads = scalar_inputs_.use(core.scalar_unit, access.site);
        effect.stored = stored_.size();
        while (!event.stored.empty() && stored_.size() < effect.stored + access.bytes)
            keep(event.stored.data(), event.stored.size());
    } else {
        uint64_t value = 0;
        std::memcpy(&value, core.memories->at({access.space}, access.address), std::min(access.bytes, sizeof value));
        scalar_inputs_.load(core.scalar_unit, {effects_.size(), value, effect.bytes, access.space});
    }
    add({{event.core, isa::Pipe::S}, event.cycle, access.site, effect}, access.bytes + sizeof(ScalarInputs::Load));
    atomic_is_open_ = access.kind == AccessKind::Atomic;
}

void History::on(const VectorFunctionExecutes& event) {
    tracer_.on(event);
    if (std::ranges::any_of(event.function.program.instructions(), changes_squeeze_registers))
        event.watchers.push_back(&cores_[event.core.index()]);
}

void History::on(const RecordingExecutes& event) {
    tracer_.on(event);
    event.watchers.push_back(&cores_[event.core.index()]);
}

void History::on(const VectorAccessed& event) {
    if (!is_whole()) return;
    auto& writes = writes_[&event.function];
    if (!writes || event.accesses.depends_on_data) {
        writes = std::make_shared<const std::vector<VectorAccesses::Run>>(event.accesses.writes);
        bytes_ += std::span(*writes).size_bytes();
    }
}

void History::on(const WorkFinished& event) {
    const Command& command = event.command;
    if (const auto* call = std::get_if<OperationCall>(&command.action)) {
        constexpr uint64_t kBytesOfOperation = 800;
        add({event.pipe, event.cycle, command.site, OperationEffect{call->operation, command.mnemonic()}},
            kBytesOfOperation);
    }
    const auto* call = std::get_if<VectorCall>(&command.action);
    if (call == nullptr) return;
    // A function lives as long as the record once it is in it, and many share one.
    const uint64_t own_bytes =
        writes_.contains(call->function.get()) ? 0 : 2 * call->function->program.instructions().size_bytes();
    tracer_.on(event);
    if (!is_whole()) return;
    Core& core = cores_[event.pipe.core.index()];
    add({event.pipe, event.cycle, command.site,
         VectorEffect{call->function, call->ctrl, std::exchange(core.squeeze_before, core.squeeze),
                      writes_.at(call->function.get()), core.queued.front()}},
        own_bytes);
    core.queued.pop_front();
}

void History::on(const ThreadsStarted& event) {
    Core& core = cores_[event.core.index()];
    core.threads_started = event.cycle;
    core.warps.resize(event.block.warps());
    if (is_whole()) std::ranges::generate(core.warps, [&] { return scalar_inputs_.add_reader(); });
}

void History::on(const WarpRan& event) {
    const Core& core = cores_[event.core.index()];
    const ScalarInputs::Reader warp = core.warps[event.warp];
    for (const WarpInstruction& instruction : event.instructions) {
        if (!is_whole()) return;
        if (instruction.action == WarpAction::Exchange) scalar_inputs_.exchange(warp);
        if (!is_access(instruction.action)) continue;
        ScalarEffect effect{instruction.space, kind_of(instruction.action), 0, instruction.bytes, 0};
        if (effect.writes()) effect.loads = scalar_inputs_.use(warp, instruction.site);
        for_each_lane(instruction.lanes, [&](uint32_t lane) {
            effect.thread = event.warp * isa::kWarpLanes + lane;
            effect.address = instruction.addresses[lane];
            if (!effect.writes()) {
                scalar_inputs_.load(warp, {effects_.size(), 0, effect.bytes, effect.space, effect.thread});
            } else if (effect.bytes <= sizeof(uint64_t)) {
                effect.stored = keep(reinterpret_cast<const std::byte*>(&instruction.values[lane]), effect.bytes);
            } else {  // the event has only a digest of it
                effect.stored = keep(core.memories->at({effect.space}, effect.address), effect.bytes);
            }
            add({{event.core, isa::Pipe::V}, core.threads_started, instruction.site, effect},
                sizeof(ScalarInputs::Load));
        });
    }
}

}  // namespace davsim::model::origins
