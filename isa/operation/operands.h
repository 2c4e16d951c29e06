// An instruction as it is issued, and the checks that refuse its operands in the kernel author's terms.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "davsim/operands.h"
#include "isa/base/fault.h"
#include "isa/operation/operation.h"

namespace davsim::isa {

inline constexpr uint64_t kFractalRows = 16;
inline constexpr uint64_t kFractalBytes = kFractalRows * kBlockBytes;

constexpr uint64_t ceil_div(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }
constexpr uint64_t round_up(uint64_t value, uint64_t unit) { return ceil_div(value, unit) * unit; }
constexpr uint64_t all_ones(int width) { return (uint64_t{1} << width) - 1; }
constexpr uint64_t bit_field(uint64_t bits, int first, int width) { return bits >> first & all_ones(width); }

// A byte of a memory.
struct Place {
    Memory memory;
    uint64_t address = 0;

    Place operator+(uint64_t offset) const { return {memory, address + offset}; }
};

// The same bytes in as few runs and repeats as it takes, with the shortest stride innermost.
Region simplified(Region region);

class Operands {
public:
    // `subject` names the instruction in messages, as in "the copy".
    Operands(std::string_view subject, std::span<const uint64_t> values) : subject_(subject), values_(values) {}

    // The words as their struct in davsim/operands.h. Throws Fault if there are too few.
    template <class Fields>
    Fields as() const {
        std::array<uint64_t, kWordsIn<Fields>> words{};
        if (values_.size() < words.size()) refuse("has too few operands");
        std::copy_n(values_.begin(), words.size(), words.begin());
        return std::bit_cast<Fields>(words);
    }

    // These throw Fault. `complaint` follows the subject, and `what` names a field.
    void require(bool holds, std::string_view complaint) const;
    void at_most(uint64_t value, uint64_t most, std::string_view what) const;
    void multiple_of(uint64_t value, uint64_t unit, std::string_view what) const;
    void aligned(uint64_t value, uint64_t alignment, std::string_view what) const;
    [[noreturn]] void refuse(std::string_view complaint) const;
    [[noreturn]] static void unsupported(std::string_view feature);

    // Checks an address, and drops a GM pointer's cache hint.
    Place place(Memory memory, uint64_t address, uint64_t alignment) const;

    UnitFlag unit_flag(uint64_t value) const;

private:
    std::string_view subject_;
    std::span<const uint64_t> values_;
};

}  // namespace davsim::isa
