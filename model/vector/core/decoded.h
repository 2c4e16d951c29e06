// Compiled code as the out-of-order core sees it. Scalars are gone, addresses have become banks, and values have
// register names. So calls that differ in nothing that takes time decode to the same bytes, as do a loop's iterations.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "isa/vector/table/table.h"
#include "model/base/settings/vector_settings.h"
#include "model/vector/core/banks.h"

namespace davsim::model {

struct RegisterName {
    static constexpr uint32_t kNone = 0;  // for an operand that is absent, and a result that nothing reads

    isa::RegisterKind kind() const { return static_cast<isa::RegisterKind>(kind_bits); }

    uint32_t number : 29 = kNone;
    uint32_t kind_bits : 2 = 0;
    uint32_t is_last_use : 1 = 0;
};

struct Decoded {
    enum class Kind : uint8_t { LoopBegin, LoopNext, Barrier, Compute, Load, Store, ScalarStore };

    bool is_marker() const { return kind <= Kind::LoopNext; }
    bool is_store() const { return kind >= Kind::Store; }

    uint64_t banks = 0;  // this and `bank_cycles` are an access's BankUse
    std::array<RegisterName, 4> operands{};
    std::array<RegisterName, 2> results{};
    Kind kind{};
    uint8_t timing_class = 0;
    uint8_t bank_cycles = 0;
    uint8_t variant = 0;  // of a marker or a barrier
    // A marker's scalar. For a load, how many instructions ago its address was last loaded, or 0.
    uint32_t count = 0;
};
static_assert(std::has_unique_object_representations_v<Decoded>, "it is hashed and compared as bytes");

using DecodedCode = std::span<const Decoded>;

// Throws isa::Fault, with `instruction` set, for an instruction that has no timing.
std::vector<Decoded> decoded(std::span<const isa::VectorInstruction> code, const VectorSettings& settings,
                             Banks banks = Banks::Real);

// For two loads.
inline bool have_one_address(DecodedCode code, uint32_t one, uint32_t other) {
    auto [earlier, later] = std::pair(std::min(one, other), std::max(one, other));
    while (code[later].count != 0 && code[later].count <= later - earlier) later -= code[later].count;
    return later == earlier;
}

// The first instruction from `begin` on that the core can tell from the one `period` before it, if it never holds two
// that are `reach` or more apart.
uint32_t end_of_repetition(DecodedCode code, uint32_t begin, uint32_t period, uint32_t reach);

}  // namespace davsim::model
