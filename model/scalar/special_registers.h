// The registers that configure a core's instructions. An instruction takes their values as it is issued.
#pragma once

#include <array>
#include <span>

#include "davsim/encoding.h"
#include "isa/copy.h"
#include "isa/ctrl.h"

namespace davsim::model {

class SpecialRegisters {
public:
    explicit SpecialRegisters(bool saturating = true);

    uint64_t& operator[](isa::SpecialRegister name) { return values_[static_cast<size_t>(name)]; }
    uint64_t operator[](isa::SpecialRegister name) const { return values_[static_cast<size_t>(name)]; }

    // Throws isa::Fault for a number that this version does not know.
    static isa::SpecialRegister named(uint64_t number);

    isa::Ctrl ctrl() const { return {(*this)[isa::SpecialRegister::Ctrl]}; }

    // The whole copy that these operands of CopyGmToUb or CopyUbToGm stand for.
    isa::Copy decode_copy(isa::Copy::Direction direction, std::span<const uint64_t> operands) const;

private:
    static constexpr size_t kCount = static_cast<size_t>(isa::SpecialRegister::StoreAtomicConfig) + 1;

    std::array<uint64_t, kCount> values_{};
};

}  // namespace davsim::model
