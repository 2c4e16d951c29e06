// What traces have found out about single instructions. Functions are made of few forms under few masks, so the traces
// of a launch share it.
#pragma once

#include <array>
#include <cstdint>

#include "isa/vector/flows/flow_key.h"
#include "model/observers/tracing/flow_shapes.h"
#include "model/observers/tracing/interned.h"
#include "model/observers/tracing/needs.h"

namespace davsim::model {

class KnownFlows {
public:
    struct Found {
        uint32_t shape;
        uint32_t base;
        isa::Ports steering;
        isa::Ports sources;  // of the shape
    };

    [[gnu::noinline]] Found find(const isa::Call& call, isa::MaskValue mask) {
        isa::find_flows(call, mask, flows_);
        const uint32_t shape = shapes.index_of(flows_.list);
        return {shape, flows_.base, flows_.steering, shapes[shape].sources};
    }

    // The same, for a call with this key. `mask_number` is among `masks`, if the key says that the mask counts.
    Found find(const isa::Call& call, isa::MaskValue mask, isa::FlowKey key, uint32_t mask_number) {
        const auto [form, rest] = key.words();
        Recent& recent =
            recent_[(form + (rest >> 24) + (uint64_t{mask_number} << 12)) * 0x9E3779B97F4A7C15 >> (64 - kRecentBits)];
        if (recent.form != form || recent.rest != rest || recent.mask_number != mask_number)
            recent = {form, rest, mask_number, find(call, mask)};
        return {recent.found.shape, isa::base_of_flows(call), recent.found.steering, recent.found.sources};
    }

    size_t size() const { return shapes.size() + masks.size() + needs.size(); }

    // Of a computation whose key follows from its form, under the mask that it last had.
    struct Latest {
        uint32_t mask_number;
        Found found;
    };

    isa::ByForm<Latest> latest;
    FlowShapes shapes;
    Interned<isa::Register> masks;
    NeedsCache needs{shapes};

private:
    static constexpr int kRecentBits = 10;

    struct Recent {
        uint64_t form, rest;  // of the key
        uint32_t mask_number;
        Found found;
    };

    std::array<Recent, 1 << kRecentBits> recent_{};  // each takes the place of the last with its hash
    isa::Flows flows_;                               // a member only so that its memory is reused
};

}  // namespace davsim::model
