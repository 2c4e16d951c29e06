// How a store combines its elements with those that GM holds, while CTRL asks for that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "isa/operation/operands.h"

namespace davsim::isa {

struct AtomicUpdate {
    enum class Kind : uint8_t { Add, Max, Min };

    Type type = Type::None;
    Kind kind = Kind::Add;

    // Empty for plain stores. Throws Fault for a code that means nothing.
    static std::optional<AtomicUpdate> chosen_by(Ctrl ctrl, const Operands& operands);

    // Throws Fault unless the region is made of whole, aligned elements.
    void check(const Region& region, const Operands& operands) const;
    void apply(const std::byte* from, std::byte* to, uint64_t bytes) const;

    std::string_view name() const {
        return kind == Kind::Add ? "atomic add" : kind == Kind::Max ? "atomic max" : "atomic min";
    }
};

}  // namespace davsim::isa
