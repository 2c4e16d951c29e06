// An instruction of a copy, matrix or Fixpipe pipe, with its operands checked and its registers already read.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "davsim/encoding.h"
#include "isa/base/special_registers.h"

namespace davsim::isa {

// One memory, as seen from the core that issues the instruction.
struct Memory {
    Space space = Space::Unknown;
    uint8_t sub_block = 0;  // which vector core's UB a cube core means

    bool operator==(const Memory&) const = default;
};

// Runs of `bytes` bytes, the first at `address`, inside nested repeats from the innermost out. It is never empty.
struct Region {
    struct Repeat {
        uint32_t count = 1;
        uint64_t stride = 0;
    };

    Memory memory;
    uint64_t address = 0;
    uint64_t bytes = 0;
    std::array<Repeat, 5> repeats{};

    // From `address` to the end of the last run.
    uint64_t extent() const {
        uint64_t total = bytes;
        for (const Repeat& repeat : repeats) total += (repeat.count - 1) * repeat.stride;
        return total;
    }
};

// Exactly the bytes that an instruction touches, or may touch if that depends on its data.
struct Footprint {
    std::vector<Region> reads;
    std::vector<Region> writes;

    // Calls `visit` with each region in that space, reads first, and with whether it is written.
    template <typename Visit>
    void for_each_in(Space space, Visit visit) const {
        for (const auto* regions : {&reads, &writes}) {
            for (const Region& region : *regions) {
                if (region.memory.space == space) visit(region, regions == &writes);
            }
        }
    }
};

// Gives the host address of a byte. Each of an instruction's regions is contiguous there.
class Memories {
public:
    virtual ~Memories() = default;
    virtual std::byte* at(Memory memory, uint64_t address) const = 0;
};

// The hardware that an instruction occupies, which decides its pipe and its rate.
enum class Path : uint8_t {
    GmToUb,
    UbToGm,
    UbToUb,
    UbToL1,
    GmToL1,
    FillL1,
    L1ToUb,
    L1ToL0,
    L1ToScales,
    L1ToBiasTable,
    L1ToFixpipeBuffer,
    Mmad,
    L0CToGm,
    L0CToL1,
    L0CToUb,
    GmToUbNd,
    Sort,
    Merge,
    Transpose,
    UbToAddresses,
};

// How much there is to do, for the model to turn into time.
struct Work {
    Path path{};
    uint64_t bytes = 0;   // delivered, without padding
    uint64_t bursts = 0;  // contiguous pieces on the GM side

    // Mmad: the product's sides and the type of A. Fixpipe: the rows of all its matrices, and the columns.
    uint32_t m = 0, k = 0, n = 0;
    Type type = Type::None;
    bool hf32 = false;

    bool to_nz = false;              // a load that cuts rows into fractals on their way to L1
    bool both_vector_cores = false;  // a Fixpipe that is split between them
    bool strided_transpose = false;  // NZ to DN with a row step above 1
};

enum class UnitFlag : uint8_t { Off, Check, CheckAndFlip };

class Sources;

class Operation {
public:
    virtual ~Operation() = default;

    // The caller has checked that the footprint lies inside the memories.
    virtual void run(const Memories& memories) const = 0;

    // Does to marks what run() does to data. There is one mark for each byte, and 0 is no mark. A byte that is moved
    // takes its mark along, a computed one takes the greatest mark among its inputs, and a constant has none.
    virtual void move_marks(const Memories& marks) const = 0;

    // Names the sources of what run() writes.
    virtual void find_sources(Sources& sources) const = 0;

    // Whether the two above and the two below depend on the data that run() met.
    virtual bool learns_from_data() const { return false; }

    // Once it has run, puts what it found out into the registers that hold that.
    virtual void report(SpecialRegisters& /*registers*/) const {}

    // Once it has run, the bytes that it did touch.
    virtual const Footprint& touched() const { return footprint; }

    Footprint footprint;
    Work work;
    bool atomic = false;       // it combines what it writes with what GM holds, in one step
    bool bypasses_l2 = false;  // the hint in its GM address
    UnitFlag unit_flag = UnitFlag::Off;
    // The part of L0C whose bits `unit_flag` tests: whole fractals, even where a Fixpipe uses only some of their rows.
    Region unit_flag_region;
};

using Decoded = std::unique_ptr<const Operation>;

}  // namespace davsim::isa
