// Fixpipe: takes matrices out of L0C, converts them and lays them out anew.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isa/cube/quantize.h"
#include "isa/moves/move.h"

namespace davsim::isa {

// Strides are in bytes.
struct FixpipeLayout {
    enum class Order : uint8_t { Nz, Nd, Dn };

    Order order = Order::Nz;
    uint64_t nz_width = kFractalRows;  // columns to a fractal of the destination
    uint64_t source_row_stride = 0;
    uint64_t source_stride = 0;  // between columns of fractals
    uint64_t stride = 0;         // between rows of ND, columns of DN, or columns of fractals of NZ
    Move::Loop matrices{};
    std::optional<AtomicUpdate> atomic{};
};

class Fixpipe final : public Operation {
public:
    // What goes to one memory, of each matrix.
    struct Part {
        Place from, to;
        uint64_t rows, columns;
    };

    // `parameter` serves every column, unless there is a table with one for each.
    Fixpipe(const Quantization& how, const FixpipeLayout& layout, uint64_t parameter, std::optional<Place> table)
        : how_(how), layout_(layout), parameter_(parameter), table_(table) {}

    // Counts it into the footprint.
    void add(const Part& part);

    void run(const Memories& memories) const override;
    void move_marks(const Memories& marks) const override;
    void find_sources(Sources& sources) const override;

private:
    // Makes one byte of two 4-bit elements, or of their marks.
    using Join = std::byte (*)(std::byte low, std::byte high);

    Move placement(const Part& part, uint64_t first, uint64_t columns) const;
    uint64_t offset_of(const Part& part, uint64_t row, uint64_t column) const;
    std::string describe() const;
    void place_nibbles(const std::byte* from, uint64_t rows, uint64_t first, uint64_t columns, std::byte* to,
                       Join join) const;

    // `convert` takes the parameters of 16 columns, their source and the number of rows, and fills the last argument.
    template <class Convert>
    void for_each_column_of_fractals(const Memories& memories, uint64_t parameter, Join join, Convert convert) const;

    Quantization how_;
    FixpipeLayout layout_;
    uint64_t parameter_;
    std::optional<Place> table_;
    std::vector<Part> parts_;
};

}  // namespace davsim::isa
