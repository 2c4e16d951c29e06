#include "tools/case/trace_request.h"

#include <fmt/core.h>

#include "isa/formats/types.h"
#include "tools/data/tensor.h"
#include "tools/support/bad_input.h"

namespace davsim::cases {

model::TraceRequest read_trace_request(const nlohmann::json& request, std::span<void* const> regions) {
    model::TraceRequest result;
    for (const nlohmann::json& tensor : request.at("tensors")) {
        const auto start = reinterpret_cast<uint64_t>(regions[tensor.at("region").get<size_t>()]);
        result.tensors.push_back({tensor.at("name"), start + tensor.at("offset").get<uint64_t>(),
                                  data::type_named(tensor.at("type").get<std::string>()).value_or(isa::Type::None),
                                  tensor.at("shape"), tensor.at("is_input")});
    }
    for (const nlohmann::json& element : request.at("elements")) {
        const model::NamedTensor& tensor = result.tensors.at(element.at(0));
        if (tensor.type == isa::Type::None)
            throw BadInput(fmt::format("'{}' has no type that the chip knows, so it cannot be traced", tensor.name));
        const uint64_t bits = element.at(1).get<uint64_t>() * isa::bits_of(tensor.type);
        result.elements.push_back({tensor.address + bits / 8, tensor.type, bits % 8 != 0});
    }
    for (model::NamedTensor& tensor : result.tensors) {
        if (tensor.type == isa::Type::None) tensor.shape.clear();
    }
    return result;
}

}  // namespace davsim::cases
