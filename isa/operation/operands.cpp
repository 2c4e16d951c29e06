#include "isa/operation/operands.h"

#include <fmt/format.h>

namespace davsim::isa {
namespace {

std::string_view name_of(Space space) {
    switch (space) {
        case Space::UB: return "UB";
        case Space::L1: return "L1";
        case Space::L0A: return "L0A";
        case Space::L0B: return "L0B";
        case Space::L0C: return "L0C";
        case Space::FixpipeBuffer: return "Fixpipe buffer";
        case Space::BiasTable: return "bias table";
        case Space::L0AScales: return "L0A scale";
        case Space::L0BScales: return "L0B scale";
        default: return "GM";
    }
}

}  // namespace

Region simplified(Region region) {
    Region result{region.memory, region.address, region.bytes};
    std::ranges::sort(region.repeats, {}, &Region::Repeat::stride);
    size_t used = 0;
    for (const Region::Repeat& repeat : region.repeats) {
        if (repeat.count == 1) continue;
        if (repeat.stride <= result.bytes) {
            result.bytes += (repeat.count - 1) * repeat.stride;
        } else {
            result.repeats[used++] = repeat;
        }
    }
    return result;
}

void Operands::require(bool holds, std::string_view complaint) const {
    if (!holds) refuse(complaint);
}

void Operands::refuse(std::string_view complaint) const {
    throw Fault(FaultKind::IllegalInstruction, fmt::format("{} {}", subject_, complaint));
}

void Operands::unsupported(std::string_view feature) {
    throw Fault(FaultKind::Unsupported, fmt::format("davsim lacks {}", feature));
}

void Operands::at_most(uint64_t value, uint64_t most, std::string_view what) const {
    if (value <= most) return;
    throw Fault(FaultKind::IllegalInstruction,
                fmt::format("{}'s {} is {}, and the instruction allows at most {}", subject_, what, value, most));
}

void Operands::multiple_of(uint64_t value, uint64_t unit, std::string_view what) const {
    if (value % unit == 0) return;
    throw Fault(FaultKind::IllegalInstruction,
                fmt::format("{}'s {} is {}, and must be a multiple of {}", subject_, what, value, unit));
}

void Operands::aligned(uint64_t value, uint64_t alignment, std::string_view what) const {
    if (value % alignment == 0) return;
    throw Fault(FaultKind::Misaligned,
                fmt::format("{}'s {} is {:#x}, which is not a multiple of {}", subject_, what, value, alignment));
}

Place Operands::place(Memory memory, uint64_t address, uint64_t alignment) const {
    if (address % alignment != 0) aligned(address, alignment, fmt::format("{} address", name_of(memory.space)));
    if (memory.space == Space::GM) return {memory, without_hint(address)};
    // No memory on the chip is nearly this large, and refusing here keeps later sums from wrapping around.
    if (address > UINT32_MAX) {
        throw Fault(FaultKind::OutOfBounds, fmt::format("{}'s {} address is {:#x}, which is far outside that memory",
                                                        subject_, name_of(memory.space), address));
    }
    return {memory, address};
}

UnitFlag Operands::unit_flag(uint64_t value) const {
    if (value == 1 || value > 3) refuse(fmt::format("has unit flag {}, which must be 0, 2 or 3", value));
    return value == 0 ? UnitFlag::Off : value == 2 ? UnitFlag::Check : UnitFlag::CheckAndFlip;
}

}  // namespace davsim::isa
