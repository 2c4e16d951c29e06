// The lanes of vgatherb, vgather2_bc and vscatter, which their semantics and their flows share.
#pragma once

#include <algorithm>
#include <cstring>

#include "isa/formats/types.h"
#include "isa/vector/semantics/ub_access.h"

namespace davsim::isa {

// Each of `count` lanes moves `bytes` bytes, between the start of its share of a register and a place in UB.
struct IndexedLanes {
    explicit IndexedLanes(const VectorInstruction& instruction) : bytes(bytes_of(instruction.type)), unit(bytes) {
        if (instruction.op == VectorOp::Vscatter) index_bytes = std::max(bytes, 2U);
        count = kRegisterBytes / index_bytes;
        if (instruction.op != VectorOp::Vgatherb) return;
        bytes = kBlockBytes;
        unit = 1;
        count = kRegisterBytes / kBlockBytes;
    }

    uint32_t share() const { return kRegisterBytes / count; }

    bool is_active(const Call& call, uint32_t lane) const {
        return call.mask->bytes[lane * index_bytes] != std::byte{0};
    }

    uint64_t address(const Call& call, const Register* indices, uint32_t lane) const {
        uint64_t index = 0;
        std::memcpy(&index, indices->bytes + lane * index_bytes, index_bytes);
        return address_of(call, index, unit);
    }

    uint32_t bytes;
    uint32_t unit;             // the bytes that an index counts
    uint32_t index_bytes = 4;  // also the distance between the lanes' mask bits
    uint32_t count;
};

}  // namespace davsim::isa
