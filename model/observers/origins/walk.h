// The state of a trace on its way back through a launch: the bytes whose writers it still seeks.
#pragma once

#include "isa/operation/operands.h"
#include "model/base/containers/range_map.h"
#include "model/observers/origins/replay.h"
#include "model/observers/origins/steps.h"
#include "model/observers/origins/tensors.h"

namespace davsim::model::origins {

struct Want {
    isa::Type type;                   // that its reader took it for
    std::optional<Steps::Id> reader;  // none for the host
    size_t read_at;                   // the index of that effect
    bool passed_over = false;         // by a store's mask, which the trace has shown

    bool operator==(const Want&) const = default;
};

using Wants = RangeMap<std::optional<Want>>;

struct Walk {
    struct Sought {
        CoreId core;  // one that reaches it
        isa::Memory memory;
        Wants wants;
    };

    struct WantedLoad {
        isa::Type type;
        bool is_certain;
    };

    Wants& wants_in(CoreId core, isa::Memory memory) {
        return sought.try_emplace(MemoryId(core, memory).index, Sought{core, memory, {}}).first->second.wants;
    }
    void want(const ScalarInputs::Sources& sources, isa::Type type) {
        for (const size_t effect : sources.effects) loads.emplace(effect, WantedLoad{type, sources.is_copy});
    }

    // A tensor's own type wins over what an instruction takes it for.
    isa::Type type_at(isa::Place place, isa::Type otherwise) const {
        return place.memory.space == isa::Space::GM ? tensors.type_at(place.address, otherwise) : otherwise;
    }
    Element element_at(CoreId core, isa::Place place, isa::Type type) const {
        return Element::at(type, replay.at(core, place.memory, place.address - place.address % isa::bytes_of(type)));
    }
    std::string name_of(isa::Place place, isa::Type type) const {
        if (place.memory.space == isa::Space::GM) return tensors.name_of(place.address, type);
        return fmt::format("{} {:#x}", model::name_of(place.memory.space), place.address);
    }

    const History& history;
    const Tensors& tensors;
    Replay& replay;
    Steps steps = {};
    std::map<uint32_t, Sought> sought = {};   // by MemoryId
    std::map<size_t, WantedLoad> loads = {};  // by effect
};

// For a step that has more elements than the one that it shows.
inline std::string and_more(uint64_t elements) {
    return elements > 1 ? fmt::format(" (and {} more)", elements - 1) : "";
}

// Each follows the wanted bytes through the replay's last effect, which has this index, and takes it back.
void step_back(Walk& walk, size_t index, const OperationEffect& call);
void step_back(Walk& walk, size_t index, const VectorEffect& call);
void step_back(Walk& walk, size_t index, const ScalarEffect& access);

// Accounts for the bytes that are still wanted at the start of the launch.
void describe_ends(Walk& walk, ValueTrace& trace);

}  // namespace davsim::model::origins
