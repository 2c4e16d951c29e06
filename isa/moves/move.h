// The one operation behind every copy and load: a list of strided moves, fills and transposes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "isa/moves/atomic.h"
#include "isa/operation/operands.h"
#include "isa/operation/operation.h"

namespace davsim::isa {

// One piece of work, inside nested loops.
struct Move {
    enum class Kind : uint8_t {
        Copy,
        Fill,       // repeats `pattern`, laid out from an address that 8 divides
        Spread,     // the same with the source's first element
        Transpose,  // the source's `rows` rows become the destination's columns
        WidenF16,   // to f32
        WidenBF16,
    };

    // Strides are in bytes, and one that goes backwards wraps around.
    struct Loop {
        uint64_t count = 1;
        uint64_t from_stride = 0;
        uint64_t to_stride = 0;
    };

    Kind kind = Kind::Copy;
    Place from{}, to{};
    uint64_t bytes = 0;           // in one row of the source; Fill and Spread: to write
    std::array<Loop, 4> loops{};  // from the innermost out
    uint64_t pattern = 0;
    uint32_t element_bits = 8;             // Spread and Transpose
    Loop rows{};                           // Transpose; `to_stride` is between the destination's rows
    std::optional<AtomicUpdate> atomic{};  // Copy, and Transpose of whole bytes

    bool empty() const;
    Region reads() const;
    Region writes() const;

    // The pointers stand for `from` and `to`.
    void run(const std::byte* source, std::byte* destination) const;
    void move_marks(const std::byte* source, std::byte* destination) const;
    void find_sources(Sources& sources) const;
};

// Runs its moves in order.
class Transfer final : public Operation {
public:
    explicit Transfer(Path path) { work.path = path; }
    // To or from GM, at an address that still has its hint.
    Transfer(Path path, uint64_t gm) : Transfer(path) { bypasses_l2 = isa::bypasses_l2(gm); }

    // Counts it into the footprint and the work. An empty move is dropped.
    void add(const Move& move);

    void run(const Memories& memories) const override;
    void move_marks(const Memories& marks) const override;
    void find_sources(Sources& sources) const override;

private:
    std::vector<Move> moves_;
};

}  // namespace davsim::isa
