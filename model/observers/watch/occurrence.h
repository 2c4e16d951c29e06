// What one pass over a watched line writes. Its result is what is left once those values are taken away that it made
// only for its own use.
#pragma once

#include <optional>

#include "isa/operation/operation.h"
#include "isa/vector/semantics/call.h"
#include "model/observers/watch/written_bytes.h"

namespace davsim::model {

// Writes with equal targets belong to one tensor.
struct WriteTarget {
    isa::Memory memory;
    uint64_t start;  // of the operand or the allocation; 0 for a bare pointer
    isa::Type type;
    bool is_named;  // the line itself passes that operand, so it is never a temporary

    bool operator==(const WriteTarget&) const = default;
};

class Occurrence {
public:
    explicit Occurrence(Sighting sighting) : sighting_(std::move(sighting)) {}

    void write(const WriteTarget& target, uint64_t address, std::span<const std::byte> bytes);
    // `fractals` is what an Mmad has left at `address` of L0C.
    void write_product(uint64_t address, const isa::Work& work, const std::byte* fractals);
    void read(const isa::Region& region);

    // A copy with bare pointers leaves bytes of no type in UB, which get one when vector code comes to load them.
    bool awaits_type() const;
    void learn_type(const isa::Region& region, isa::Type type);

    void define(isa::Value value, const isa::VectorInstruction& instruction, isa::Type type, bool is_predicate,
                const isa::Register& contents);
    void use(isa::Value value, bool by_itself);

    void takes_effect(Cycles cycle) { sighting_.cycle = cycle; }
    Sighting result(bool is_complete) const;

private:
    struct Tensor {
        WriteTarget target;
        WrittenBytes bytes = {};
        std::optional<WrittenArray> product = {};
        bool read_again = false;  // since its last write

        bool awaits_type() const { return target.type == isa::Type::None && target.memory.space == isa::Space::UB; }
    };

    struct Definition {
        WrittenArray array;
        bool used_inside = false, used_outside = false;
    };

    Tensor& written(const WriteTarget& target);
    std::vector<WrittenArray> arrays_of(const Tensor& tensor) const;

    Sighting sighting_;
    std::vector<Tensor> tensors_;
    std::map<isa::Value, Definition> registers_;
};

}  // namespace davsim::model
