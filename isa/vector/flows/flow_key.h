// All that decides the flows of an instruction, so that those which were found once can be used again.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include "isa/vector/flows/absorption.h"
#include "isa/vector/flows/flows.h"
#include "isa/vector/semantics/ub_access.h"
#include "isa/vector/table/form.h"
#include "isa/vector/table/table.h"

namespace davsim::isa {

// Calls with equal keys have equal flows but for their base, provided that their masks are equal where those count.
struct FlowKey {
    enum Flag : uint8_t { kMaskCounts = 1, kAnyMask = 2, kCancels = 4, kStartsChain = 8 };

    bool mask_counts() const { return (flags & kMaskCounts) != 0; }
    std::array<uint64_t, 2> words() const { return std::bit_cast<std::array<uint64_t, 2>>(*this); }

    uint64_t form = 0;
    uint32_t pending = 0;  // in the align register of a store
    uint16_t scalar = 0;   // of an access
    uint8_t skew = 0;      // of the address
    uint8_t flags = 0;
};

// Whether all calls of this form have one key, given one MaskValue.
inline bool key_follows_from_form(const VectorInstruction& form) {
    return info(form.op).op_class == VectorClass::Compute && form.op != VectorOp::Vselr && !may_cancel(form);
}

// Nothing if indices, AR or the end of UB have a say too. The key of all zeros belongs to no instruction.
[[gnu::always_inline]] inline std::optional<FlowKey> flow_key(const Call& call, MaskValue mask) {
    using enum VectorOp;
    const VectorInstruction& instruction = *call.instruction;
    const VectorOpInfo& row = info(instruction.op);
    const auto flag_if = [](bool condition, FlowKey::Flag flag) -> uint8_t { return condition ? flag : 0; };
    const bool has_mask = row.operands.mask != RegisterKind::None;
    FlowKey key{form_of(instruction)};

    if (row.op_class == VectorClass::Compute) {
        if (instruction.op == Vselr) return std::nullopt;
        const bool is_any = mask == MaskValue::Any;
        key.flags = flag_if(has_mask && (!is_any || row.family == VectorFamily::Counting), FlowKey::kMaskCounts) |
                    flag_if(is_any, FlowKey::kAnyMask) | flag_if(cancels(call), FlowKey::kCancels);
        return key;
    }

    if (instruction.op == Vgather2 || row.family == VectorFamily::Indexed || row.family == VectorFamily::Streams)
        return std::nullopt;
    const uint64_t scalar = instruction.op == ScalarStore ? 0 : instruction.scalar;
    const uint64_t stride = instruction.op == Vsldb || instruction.op == Vsstb ? scalar : 0;
    if (scalar > UINT16_MAX || !is_inside(call, instruction.address, (2 + stride) * kRegisterBytes))
        return std::nullopt;
    const bool is_chained = row.op_class == VectorClass::Store && row.operands.c == RegisterKind::Align;
    if (is_chained) std::memcpy(&key.pending, call.c->bytes + offsetof(AlignRegister, pending), sizeof key.pending);
    key.scalar = scalar;
    key.skew = instruction.address % kBlockBytes;
    key.flags = flag_if(has_mask, FlowKey::kMaskCounts) |
                flag_if(is_chained && instruction.c == kUnwritten, FlowKey::kStartsChain);
    return key;
}

}  // namespace davsim::isa
