#include "model/observers/origins/tensors.h"

#include <fmt/format.h>

#include <cstring>
#include <numeric>

#include "davsim/operands.h"
#include "isa/formats/types.h"

namespace davsim::model::origins {

Tensors::Tensors(const GlobalMemory& gm, const Launch& launch, std::vector<NamedTensor> named) {
    for (NamedTensor& tensor : named) by_allocation_.emplace(gm.find(tensor.address)->address, std::move(tensor));
    uint32_t pointers = 0;
    for (size_t at = 0; at + sizeof(uint64_t) <= launch.arguments.size(); at += sizeof(uint64_t)) {
        uint64_t word = 0;
        std::memcpy(&word, &launch.arguments[at], sizeof word);
        if (const GlobalMemory::Allocation* target = gm.find(isa::without_hint(word)))
            by_allocation_.emplace(target->address, NamedTensor{fmt::format("pointer{}", ++pointers), target->address});
    }
    for (const auto& [address, allocation] : gm.allocations())
        by_allocation_.emplace(address, NamedTensor{fmt::format("GM of {} bytes", allocation.requested), address});
}

const NamedTensor& Tensors::at(uint64_t address) const {
    return std::prev(by_allocation_.upper_bound(address + GlobalMemory::kMargin))->second;
}

isa::Type Tensors::type_at(uint64_t address, isa::Type otherwise) const {
    return at(address).type != isa::Type::None ? at(address).type : otherwise;
}

std::string Tensors::name_of(uint64_t address, isa::Type otherwise, bool second) const {
    const NamedTensor& tensor = at(address);
    if (address < tensor.address) return fmt::format("{} bytes before {}", tensor.address - address, tensor.name);
    uint64_t index = (address - tensor.address) * 8 / isa::bits_of(type_at(address, otherwise)) + (second ? 1 : 0);
    std::vector<uint64_t> indices = tensor.shape;
    if (index >= std::reduce(indices.begin(), indices.end(), uint64_t{1}, std::multiplies()) && !indices.empty())
        return fmt::format("element {} of {}, past its end", index, tensor.name);
    if (indices.empty()) return fmt::format("{}[{}]", tensor.name, index);
    for (size_t axis = indices.size(); axis-- > 0; index /= tensor.shape[axis])
        indices[axis] = index % tensor.shape[axis];
    return fmt::format("{}[{}]", tensor.name, fmt::join(indices, ", "));
}

}  // namespace davsim::model::origins
