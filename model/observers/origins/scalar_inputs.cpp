#include "model/observers/origins/scalar_inputs.h"

#include <cstring>

#include "isa/formats/types.h"

namespace davsim::model::origins {

isa::Type scalar_type_of(const isa::VectorInstruction& instruction) {
    using enum isa::VectorOp;
    switch (instruction.op) {
        case Vadds:
        case Vmuls:
        case Vmaxs:
        case Vmins:
        case Vdups:
        case Vbr:
        case Vci:
        case Vcmps:
        case Vaxpy:
        case Vlrelu:
        case ScalarStore: return instruction.type;
        case Vmulscvt: return instruction.source_type;
        case Vshls:
        case Vshrs: return isa::Type::S16;
        case Plt: return isa::Type::U32;
        default: return isa::Type::None;
    }
}

ScalarInputs::Reader ScalarInputs::add_reader() {
    readers_.emplace_back();
    return readers_.size() - 1;
}

void ScalarInputs::load(Reader reader, Load load) {
    load.follows_vector_work = readers_[reader].has_called;
    readers_[reader].list.push_back(load);
}

void ScalarInputs::exchange(Reader reader) { readers_[reader].exchanged = readers_[reader].list.size(); }

// With no new load, the line works from the same ones as last time.
ScalarInputs::Window ScalarInputs::use(Reader reader, const isa::Site* site) {
    Loads& loads = readers_[reader];
    Window& window = loads.windows[site];
    if (loads.list.size() > window.end) window = {reader, window.end, static_cast<uint32_t>(loads.list.size())};
    window.exchanged = loads.exchanged > window.first;
    return window;
}

ScalarInputs::Window ScalarInputs::call(Reader reader, const std::shared_ptr<const VectorFunction>& function) {
    Loads& loads = readers_[reader];
    loads.has_called = true;
    if (loads.list.empty()) return {};
    const auto [entry, is_new] = functions_.try_emplace(function.get(), Function{function, {}});
    const std::span instructions = function->program.instructions();
    for (size_t at = 0; is_new && at < instructions.size(); ++at) {
        if (scalar_type_of(instructions[at]) != isa::Type::None)
            entry->second.first_scalars.emplace(function->sites[at], instructions[at].scalar);
    }
    const uint64_t loaded = loads.list.back().value;
    for (const auto& [site, scalar] : entry->second.first_scalars) {
        Operand& operand = operands_.try_emplace(site, Operand{scalar, loaded}).first->second;
        operand.varies |= scalar != operand.scalar;
        operand.ignores_loads |= loaded != operand.loaded;
    }
    return use(reader, function->site);
}

// A zero could be anyone's.
std::optional<size_t> ScalarInputs::find(Window window, uint64_t value, uint32_t bytes) const {
    constexpr uint32_t kFurthest = 256;
    if (value == 0 || bytes > sizeof value) return std::nullopt;
    for (uint32_t at = window.end; at-- > window.end - std::min(window.end, kFurthest);) {
        const Load& load = readers_[window.reader].list[at];
        if (load.value == value && load.bytes == bytes) return load.effect;
    }
    return std::nullopt;
}

ScalarInputs::Sources ScalarInputs::of_store(Window window, std::span<const std::byte> stored,
                                             std::optional<uint16_t> thread) const {
    uint64_t value = 0;
    std::memcpy(&value, stored.data(), std::min(stored.size(), sizeof value));
    // A sum or a maximum may equal one of its terms, so the others are named all the same.
    if (const auto copied = find(window, value, stored.size())) {
        const std::vector<Load>& list = readers_[window.reader].list;
        if (window.end - window.first == 1 || *copied < list[window.first].effect) return {{*copied}, true};
    }
    Sources sources;
    for (uint32_t at = window.first; at < window.end; ++at) {
        const Load& load = readers_[window.reader].list[at];
        if (load.thread == thread || window.exchanged) sources.effects.push_back(load.effect);
    }
    return sources;
}

ScalarInputs::Sources ScalarInputs::of_operand(Window window, const isa::Site* site,
                                               const isa::VectorInstruction& instruction) const {
    const isa::Type type = scalar_type_of(instruction);
    if (window.end == 0 || type == isa::Type::None) return {};
    if (const auto copied = find(window, instruction.scalar, isa::bytes_of(type))) return {{*copied}, true};
    // Counts and ramps change from tile to tile without any data.
    if (instruction.op == isa::VectorOp::Plt || instruction.op == isa::VectorOp::Vci) return {};
    const Operand& operand = operands_.at(site);
    if (!operand.varies && operand.ignores_loads) return {};
    // One that has had only one value is more likely a constant than a function of the tiling.
    Sources sources;
    for (uint32_t at = window.first; at < window.end; ++at) {
        const Load& load = readers_[window.reader].list[at];
        if (operand.varies || (load.follows_vector_work && load.space == isa::Space::UB))
            sources.effects.push_back(load.effect);
    }
    return sources;
}

}  // namespace davsim::model::origins
