#include "model/observers/watch/occurrence.h"

#include <algorithm>

#include "isa/formats/types.h"
#include "isa/vector/table/table.h"
#include "model/base/chip/memories.h"

namespace davsim::model {

Occurrence::Tensor& Occurrence::written(const WriteTarget& target) {
    const auto known = std::ranges::find(tensors_, target, &Tensor::target);
    Tensor& tensor = known != tensors_.end() ? *known : tensors_.emplace_back(Tensor{target});
    tensor.read_again = false;
    return tensor;
}

void Occurrence::write(const WriteTarget& target, uint64_t address, std::span<const std::byte> bytes) {
    written(target).bytes.write(address, bytes);
}

// L0C holds strips of 16 columns, one after another, and each has its rows rounded up to 16.
void Occurrence::write_product(uint64_t address, const isa::Work& work, const std::byte* fractals) {
    constexpr uint64_t kSide = 16, kSumBytes = 4;
    const uint64_t strip_rows = (work.m + kSide - 1) / kSide * kSide;
    const isa::Type type = isa::is_float(work.type) ? isa::Type::F32 : isa::Type::S32;
    WrittenArray matrix{WrittenArray::Kind::Matrix, "L0C", type, address, work.m};
    for (uint64_t row = 0; row < work.m; ++row) {
        for (uint64_t column = 0; column < work.n; column += kSide) {
            const std::byte* sums = fractals + (column * strip_rows + row * kSide) * kSumBytes;
            matrix.bytes.insert(matrix.bytes.end(), sums, sums + std::min(kSide, work.n - column) * kSumBytes);
        }
    }
    Tensor& tensor = written({{isa::Space::L0C}, address, type, false});
    tensor.bytes.write(address, {fractals, kSumBytes});  // enough for read() to find it
    tensor.product = std::move(matrix);
}

void Occurrence::read(const isa::Region& region) {
    for (Tensor& tensor : tensors_) {
        tensor.read_again |= tensor.target.memory == region.memory &&
                             tensor.bytes.any_in(region.address, region.address + region.extent());
    }
}

bool Occurrence::awaits_type() const { return std::ranges::any_of(tensors_, &Tensor::awaits_type); }

void Occurrence::learn_type(const isa::Region& region, isa::Type type) {
    for (Tensor& tensor : tensors_) {
        if (tensor.awaits_type() && tensor.bytes.any_in(region.address, region.address + region.bytes))
            tensor.target.type = type;
    }
}

void Occurrence::define(isa::Value value, const isa::VectorInstruction& instruction, isa::Type type, bool is_predicate,
                        const isa::Register& contents) {
    registers_[value] = {{.kind = is_predicate ? WrittenArray::Kind::Predicate : WrittenArray::Kind::Vector,
                          .origin = isa::describe(instruction),
                          .type = type,
                          .bytes = {std::begin(contents.bytes), std::end(contents.bytes)}}};
}

void Occurrence::use(isa::Value value, bool by_itself) {
    if (const auto found = registers_.find(value); found != registers_.end())
        (by_itself ? found->second.used_inside : found->second.used_outside) = true;
}

std::vector<WrittenArray> Occurrence::arrays_of(const Tensor& tensor) const {
    if (tensor.product) return {*tensor.product};
    const auto& [memory, start, type, is_named] = tensor.target;
    std::string origin(name_of(memory.space));
    if (memory.space == isa::Space::UB && CoreId::at(sighting_.core).is_cube)
        origin += fmt::format(" of veccore{}", memory.sub_block);
    std::vector<WrittenArray> arrays = tensor.bytes.arrays({.origin = origin, .type = type});
    for (WrittenArray& array : arrays) array.address -= memory.space == isa::Space::GM ? start : 0;
    return arrays;
}

Sighting Occurrence::result(bool is_complete) const {
    Sighting sighting = sighting_;
    sighting.is_complete = is_complete;
    for (const auto& [value, definition] : registers_) {
        if (definition.used_outside || !definition.used_inside) sighting.arrays.push_back(definition.array);
    }
    const auto is_temporary = [](const Tensor& tensor) {
        return tensor.read_again && !tensor.target.is_named && tensor.target.memory.space != isa::Space::GM;
    };
    const bool has_result = !sighting.arrays.empty() || !std::ranges::all_of(tensors_, is_temporary);
    for (const Tensor& tensor : tensors_) {
        if (has_result && is_temporary(tensor)) {
            ++sighting.temporaries;
        } else {
            std::ranges::move(arrays_of(tensor), std::back_inserter(sighting.arrays));
        }
    }
    return sighting;
}

}  // namespace davsim::model
