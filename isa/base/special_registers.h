// The registers that configure a core's instructions. An instruction takes their values as it is issued.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "davsim/encoding.h"
#include "isa/base/ctrl.h"

namespace davsim::isa {

// The top four bits of a GM pointer are a hint to the L2 cache.
constexpr bool bypasses_l2(uint64_t address) { return (address >> 60 & 4) != 0; }
constexpr uint64_t without_hint(uint64_t address) { return address & ~(uint64_t{0xF} << 60); }

class SpecialRegisters {
public:
    explicit SpecialRegisters(bool saturating = true);

    uint64_t& operator[](SpecialRegister name) { return values_[static_cast<size_t>(name)]; }
    uint64_t operator[](SpecialRegister name) const { return values_[static_cast<size_t>(name)]; }

    // Throws Fault for a number that this version does not know.
    static SpecialRegister named(uint64_t number);

    Ctrl ctrl() const { return {(*this)[SpecialRegister::Ctrl]}; }

    // VA0 to VA7, which each hold the addresses of eight blocks of UB.
    using Addresses = std::array<uint32_t, 8>;
    std::array<Addresses, 8> addresses{};

private:
    static constexpr size_t kCount = static_cast<size_t>(SpecialRegister::MergeStatus) + 1;

    std::array<uint64_t, kCount> values_{};
};

}  // namespace davsim::isa
