// Runs an Operation beside a naive description of it, and compares their bytes, footprints and marks.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "isa/operation/operation.h"

namespace davsim::isa::test {

using Values = std::vector<uint64_t>;

inline constexpr Memory kGm{Space::GM}, kUb{Space::UB}, kSecondUb{Space::UB, 1}, kL1{Space::L1}, kL0A{Space::L0A},
    kL0B{Space::L0B}, kL0C{Space::L0C}, kBias{Space::BiasTable}, kParameters{Space::FixpipeBuffer},
    kAScales{Space::L0AScales}, kBScales{Space::L0BScales};

// Every memory of a core, filled with noise.
class Storage final : public Memories {
public:
    static constexpr size_t kBytes = 1 << 16;  // of each

    Storage();

    std::byte* at(Memory memory, uint64_t address) const override;
    uint64_t get(Memory memory, uint64_t address, size_t size) const;
    void set(Memory memory, uint64_t address, size_t size, uint64_t value) const;

    mutable std::vector<uint8_t> bytes;
};

// What a test describes an instruction with. A write takes the greatest mark of the reads since the one before.
class Naive {
public:
    Naive(Storage initial_data, Storage initial_marks);

    uint64_t read(Memory memory, uint64_t address, size_t size = 1);
    void write(Memory memory, uint64_t address, uint64_t value, size_t size = 1);
    void copy(Memory to, uint64_t to_address, Memory from, uint64_t from_address, size_t size);
    // Bytes that the instruction writes, with no promise about their value.
    void clobber(Memory memory, uint64_t address, size_t size);

    Storage data, marks, reads, writes, unspecified;

private:
    uint8_t mark_ = 0;
};

struct Core {
    Storage memory;
    SpecialRegisters registers;

    std::unique_ptr<const Operation> decode(ScalarOp op, const Values& operands) const;

    // Runs it on every Highway target. Gives "same", or the first difference from `describe`.
    std::string compare(ScalarOp op, const Values& operands, const std::function<void(Naive&)>& describe) const;

    void run(ScalarOp op, const Values& operands) const { decode(op, operands)->run(memory); }

    // Such as "misaligned: the copy's...", or "accepted".
    std::string fault(ScalarOp op, const Values& operands) const;
};

constexpr uint64_t code(Type type) { return static_cast<uint64_t>(type); }
constexpr uint64_t up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit * unit; }

// The operands with one of them changed.
inline Values with(Values operands, size_t index, uint64_t value) {
    operands.at(index) = value;
    return operands;
}

}  // namespace davsim::isa::test
