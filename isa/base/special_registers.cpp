#include "isa/base/special_registers.h"

#include <fmt/format.h>

#include "isa/base/fault.h"

namespace davsim::isa {

using enum SpecialRegister;

SpecialRegisters::SpecialRegisters(bool saturating) {
    auto& self = *this;
    self[Ctrl] = Ctrl::kReset | uint64_t{!saturating} << Ctrl::kFloatsOverflow;
    self[SubBlockCount] = 1;
    // Libraries copy without setting these, so both loops must start at one pass.
    self[LoadLoopSize] = self[StoreLoopSize] = self[L1LoopSize] = 1 << 21 | 1;
    self[Img2colRepeat] = self[Img2colRepeatB] = 1 << 16;
    self[VectorMaskLow] = self[VectorMaskHigh] = UINT64_MAX;
}

SpecialRegister SpecialRegisters::named(uint64_t number) {
    if (number >= kCount) throw Fault(FaultKind::Unsupported, fmt::format("davsim lacks special register {}", number));
    return static_cast<SpecialRegister>(number);
}

}  // namespace davsim::isa
