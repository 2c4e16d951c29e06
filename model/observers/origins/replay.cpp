#include "model/observers/origins/replay.h"

#include <cstring>
#include <ranges>
#include <set>

#include "isa/formats/float_environment.h"
#include "model/base/containers/range_map.h"

namespace davsim::model::origins {
namespace {

// Goes backwards by whole effects, which needs no data.
class Slicer {
public:
    Slicer(const History& history, uint64_t address, uint64_t bytes) : history_(history) {
        needs_of({}, {isa::Space::GM}).assign(address, address + bytes, Need::Open);
    }

    // The latest first.
    std::vector<size_t> slice() {
        std::vector<size_t> chosen;
        for (size_t index = history_.effects().size(); index-- > 0;) {
            const Effect& effect = history_.effects()[index];
            if (!matters(effect) && !loads_.contains(index)) continue;
            chosen.push_back(index);
            effect.for_each_write([&](isa::Memory memory, uint64_t address, uint64_t bytes, const isa::Site*) {
                needs_of(effect.pipe.core, memory).erase(address, address + bytes);
                written_bytes += bytes;
            });
            std::visit([&](const auto& what) { need_inputs(effect.pipe.core, what); }, effect.what);
        }
        return chosen;
    }

    uint64_t written_bytes = 0;

private:
    // The last vector function that might have written a byte matters even if its mask left the byte out.
    enum class Need : uint8_t { None, Open, PassedOver };

    RangeMap<Need>& needs_of(CoreId core, isa::Memory memory) { return needs_[MemoryId(core, memory).index]; }

    bool matters(const Effect& effect) {
        bool found = false;
        if (const auto* call = std::get_if<OperationEffect>(&effect.what)) {
            const auto may_matter = [&](const isa::Region& region) {
                return needs_of(effect.pipe.core, region.memory)
                    .any_in(region.address, region.address + region.extent());
            };
            if (std::ranges::none_of(call->operation->touched().writes, may_matter)) return false;
        } else if (const auto* vector = std::get_if<VectorEffect>(&effect.what)) {
            RangeMap<Need>& needs = needs_of(effect.pipe.core, {isa::Space::UB});
            if (needs.size() == 0) return false;
            for (const isa::Region& region : vector->function->reach.writes) {
                needs.update(region.address, region.address + region.extent(), [&](uint64_t, uint64_t, Need& need) {
                    found |= need == Need::Open;
                    if (need == Need::Open) need = Need::PassedOver;
                });
            }
        }
        effect.for_each_write([&](isa::Memory memory, uint64_t address, uint64_t bytes, const isa::Site*) {
            found = found || needs_of(effect.pipe.core, memory).any_in(address, address + bytes);
        });
        return found;
    }

    void need(CoreId core, std::span<const isa::Region> regions) {
        for (const isa::Region& region : regions) {
            RangeMap<Need>& needs = needs_of(core, region.memory);
            for_each_run(region, [&](uint64_t at, uint64_t bytes) { needs.assign(at, at + bytes, Need::Open); });
        }
    }

    void need(const ScalarInputs::Sources& sources) { loads_.insert(sources.effects.begin(), sources.effects.end()); }

    void need_inputs(CoreId core, const OperationEffect& call) {
        need(core, call.operation->touched().reads);
        if (call.operation->atomic) need(core, call.operation->touched().writes);
    }

    void need_inputs(CoreId core, const VectorEffect& call) {
        need(core, call.function->reach.reads);
        std::set<std::pair<const isa::Site*, uint64_t>> operands;
        const std::span instructions = call.function->program.instructions();
        for (size_t at = 0; call.loads.end > 0 && at < instructions.size(); ++at) {
            const isa::Site* site = call.function->sites[at];
            if (operands.emplace(site, instructions[at].scalar).second)
                need(history_.scalar_inputs().of_operand(call.loads, site, instructions[at]));
        }
    }

    void need_inputs(CoreId core, const ScalarEffect& access) {
        const isa::Region region{{access.space}, access.address, access.bytes};
        if (access.kind != AccessKind::Write) need(core, {&region, 1});
        if (access.writes())
            need(history_.scalar_inputs().of_store(access.loads, {history_.stored(access), access.bytes},
                                                   access.thread));
    }

    const History& history_;
    std::unordered_map<uint32_t, RangeMap<Need>> needs_;  // by MemoryId
    std::set<size_t> loads_;
};

class MemoriesOfCore final : public isa::Memories {
public:
    MemoriesOfCore(Replay& replay, CoreId core) : replay_(replay), core_(core) {}
    std::byte* at(isa::Memory memory, uint64_t address) const override { return replay_.at(core_, memory, address); }

private:
    Replay& replay_;
    CoreId core_;
};

}  // namespace

Replay::Replay(const Settings& settings, History& history, uint64_t address, uint64_t bytes)
    : settings_(settings), history_(history) {
    Slicer slicer(history, address, bytes);
    const std::vector<size_t> slice = slicer.slice();
    fits_ = slicer.written_bytes <= History::kMostBytes;
    if (!fits_) return;
    const isa::DefaultFloatEnvironment environment;
    for (const size_t index : std::views::reverse(slice)) run(index);
}

Replay::~Replay() {
    while (last()) take_back();
}

std::optional<size_t> Replay::last() const { return done_.empty() ? std::nullopt : std::optional(done_.back().effect); }

std::byte* Replay::at(CoreId core, isa::Memory memory, uint64_t address) {
    if (memory.space == isa::Space::GM) return history_.gm_at(address);
    // As a launch finds it.
    std::vector<std::byte>& bytes = on_chip_[MemoryId(core, memory).index];
    bytes.resize(settings_.memory_bytes.at(memory.space), std::byte{0xFF});
    return bytes.data() + address;
}

std::span<std::byte> Replay::ub_of(CoreId core) {
    return {at(core, {isa::Space::UB}, 0), settings_.memory_bytes.at(isa::Space::UB)};
}

void Replay::run(size_t index) {
    const Effect& effect = history_.effects()[index];
    const CoreId core = effect.pipe.core;
    std::vector<std::byte>& overwritten = done_.emplace_back(Done{index, {}}).overwritten;
    effect.for_each_write([&](isa::Memory memory, uint64_t address, uint64_t bytes, const isa::Site*) {
        const std::byte* first = at(core, memory, address);
        overwritten.insert(overwritten.end(), first, first + bytes);
    });

    if (const auto* call = std::get_if<OperationEffect>(&effect.what)) {
        call->operation->run(MemoriesOfCore(*this, core));
    } else if (const auto* vector = std::get_if<VectorEffect>(&effect.what)) {
        registers_.squeeze = vector->squeeze;
        vector->function->program.run(ub_of(core), vector->ctrl, registers_);
    } else if (const auto& access = std::get<ScalarEffect>(effect.what); access.writes()) {
        std::memcpy(at(core, {access.space}, access.address), history_.stored(access), access.bytes);
    }
}

void Replay::take_back() {
    const Effect& effect = history_.effects()[done_.back().effect];
    const std::byte* overwritten = done_.back().overwritten.data();
    effect.for_each_write([&](isa::Memory memory, uint64_t address, uint64_t bytes, const isa::Site*) {
        std::memcpy(at(effect.pipe.core, memory, address), overwritten, bytes);
        overwritten += bytes;
    });
    done_.pop_back();
}

}  // namespace davsim::model::origins
