#include "tools/case/numbers.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "tools/data/codes.h"

namespace davsim::cases {
namespace {

using isa::Type;

double largest_of(Type type) {
    switch (type) {
        case Type::F16: return 65504;
        case Type::BF16: return 3.39e38;
        case Type::E4M3: return 448;
        case Type::E5M2: return 57344;
        case Type::E8M0: return 0x1p127;
        case Type::HiF8: return 32768;
        case Type::E2M1: return 6;
        case Type::E1M2: return 1.75;
        default: return 3.4028235e38;
    }
}

uint64_t integer_of(const Node& value, Type type) {
    if (type == Type::U64 && value.kind == Node::Kind::String) {
        // TOML's own integers end at 2^63.
        const bool hex = value.letters.starts_with("0x");
        const char* end = value.letters.data() + value.letters.size();
        uint64_t bits = 0;
        const auto [stop, error] = std::from_chars(value.letters.data() + (hex ? 2 : 0), end, bits, hex ? 16 : 10);
        if (error != std::errc() || stop != end) value.refuse_as_not("a whole number below 2^64");
        return bits;
    }
    const bool is_signed = data::is_signed_whole(type);
    const uint32_t digits = std::min(isa::bits_of(type) - (is_signed ? 1 : 0), 63U);
    const int64_t most = INT64_MAX >> (63 - digits);
    return value.integer(is_signed ? -most - 1 : 0, most);
}

// Returns the shape.
data::Shape flatten(const Node& values, std::vector<const Node*>& elements) {
    if (values.kind != Node::Kind::List) {
        elements.push_back(&values);
        return {};
    }
    data::Shape shape;
    for (const Node& item : values.items) {
        const data::Shape inner = flatten(item, elements);
        if (&item != values.items.data() && inner != shape) item.refuse("the rows of a list must have the same length");
        shape = inner;
    }
    shape.insert(shape.begin(), values.items.size());
    return shape;
}

}  // namespace

Type type_at(const Node& place, const std::string& name) {
    const std::optional<Type> type = data::type_named(name);
    if (!type) place.refuse(fmt::format("'{}' is no type; expected one of: {}", name, data::type_names()));
    return *type;
}

void put_number(const Node& value, Type type, std::span<std::byte> bytes, uint64_t index) {
    if (data::is_whole(type)) return data::set_code(type, bytes, index, integer_of(value, type));
    const double number = value.number();
    data::set_value(type, bytes, index, number);
    const double kept = data::value_at(type, bytes, index);
    const double most = largest_of(type);
    const double least = type == Type::E8M0 ? 1 / most : -most;
    if (std::isfinite(number) ? number >= least && number <= most : std::fpclassify(kept) == std::fpclassify(number))
        return;
    value.refuse_as_not(fmt::format("a {}, from {} to {}", data::name_of(type), least, most));
}

data::Shape shape_of(const Node& values) {
    std::vector<const Node*> elements;
    return flatten(values, elements);
}

data::Tensor tensor_of(const Node& values, Type type) {
    std::vector<const Node*> elements;
    data::Tensor tensor{type, flatten(values, elements), {}};
    if (tensor.shape.empty()) tensor.shape = {1};
    tensor.bytes.resize((elements.size() * isa::bits_of(type) + 7) / 8);
    for (size_t at = 0; at < elements.size(); ++at) put_number(*elements[at], type, tensor.bytes, at);
    return tensor;
}

}  // namespace davsim::cases
