#include "isa/special_registers.h"

#include <fmt/format.h>

#include "isa/fault.h"

namespace davsim::isa {

using enum SpecialRegister;

SpecialRegisters::SpecialRegisters(bool saturating) {
    auto& self = *this;
    self[Ctrl] = Ctrl::kReset | uint64_t{!saturating} << Ctrl::kFloatsOverflow;
    self[SubBlockCount] = 1;
    // Libraries copy without setting these, so both loops must start at one pass.
    self[LoadLoopSize] = self[StoreLoopSize] = self[L1LoopSize] = 1 << 21 | 1;
    self[VectorMaskLow] = self[VectorMaskHigh] = UINT64_MAX;
}

SpecialRegister SpecialRegisters::named(uint64_t number) {
    if (number >= kCount) throw Fault(FaultKind::Unsupported, fmt::format("davsim lacks special register {}", number));
    return static_cast<SpecialRegister>(number);
}

Copy SpecialRegisters::decode_copy(Copy::Direction direction, std::span<const uint64_t> operands) const {
    const auto& self = *this;
    const auto narrow = [&](size_t index) { return static_cast<uint32_t>(operands[index]); };
    Copy copy;
    copy.direction = direction;
    copy.ub = operands[0];
    copy.gm = without_hint(operands[1]);
    copy.bursts = {narrow(2), operands[4], operands[5]};
    copy.burst_bytes = narrow(3);
    if (direction == Copy::Direction::GmToUb) {
        copy.padding = {narrow(6), narrow(7), narrow(8), operands[9] != 0, static_cast<uint32_t>(self[PadValue])};
        copy.set_loops(self[LoadLoopSize], self[LoadLoop1Stride], self[LoadLoop2Stride]);
    } else {
        if (ctrl().atomic_stores())
            throw Fault(FaultKind::Unsupported, "davsim lacks atomic copies to GM, which CTRL[8:6] asks for");
        copy.set_loops(self[StoreLoopSize], self[StoreLoop1Stride], self[StoreLoop2Stride]);
    }
    return copy;
}

}  // namespace davsim::isa
