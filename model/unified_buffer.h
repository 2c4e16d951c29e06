// UB, a vector core's own memory. What its banks cost is part of a vector function's timing.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <span>
#include <systemc>
#include <vector>

#include "isa/fault.h"

namespace davsim::model {

class UnifiedBuffer : public sc_core::sc_module {
public:
    // A card leaves old data here. These bytes are NaN in most formats, so a kernel that relies on zeros goes wrong.
    static constexpr std::byte kUnwritten{0xFF};

    UnifiedBuffer(const sc_core::sc_module_name& name, size_t size) : sc_module(name), bytes_(size, kUnwritten) {}

    std::span<std::byte> all() { return bytes_; }

    // Throws isa::Fault, starting with `access`, unless the bytes are all in UB.
    std::byte* bytes(uint64_t address, uint64_t count, std::string_view access) {
        if (address > bytes_.size() || count > bytes_.size() - address) {
            throw isa::Fault(isa::FaultKind::OutOfBounds,
                             fmt::format("{} {} bytes of UB from {:#x}, but UB ends at {:#x}", access, count, address,
                                         bytes_.size()));
        }
        return bytes_.data() + address;
    }

private:
    std::vector<std::byte> bytes_;
};

}  // namespace davsim::model
