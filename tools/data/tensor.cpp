// The names and sizes of types, and single elements of tensors.
#include "tools/data/tensor.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "isa/formats/convert.h"
#include "isa/formats/types.h"
#include "tools/data/codes.h"
#include "tools/support/bad_input.h"

namespace davsim::data {
namespace {

using isa::Type;

static_assert(std::endian::native == std::endian::little);

struct Names {
    Type type;
    std::array<std::string_view, 4> names;  // the first is the one in messages
};

constexpr auto kNames = std::to_array<Names>({
    {Type::U8, {"uint8", "bool"}},
    {Type::S8, {"int8", "i8"}},
    {Type::U16, {"uint16"}},
    {Type::S16, {"int16", "i16"}},
    {Type::U32, {"uint32"}},
    {Type::S32, {"int32", "i32"}},
    {Type::U64, {"uint64"}},
    {Type::S64, {"int64", "i64"}},
    {Type::S4, {"int4", "i4"}},
    {Type::F16, {"float16", "fp16", "half"}},
    {Type::BF16, {"bfloat16"}},
    {Type::F32, {"float32", "fp32", "float"}},
    {Type::E4M3, {"float8_e4m3fn", "fp8_e4m3fn", "fp8_e4m3", "e4m3fn"}},
    {Type::E5M2, {"float8_e5m2", "fp8_e5m2"}},
    {Type::E8M0, {"float8_e8m0fnu", "float8_e8m0", "fp8_e8m0"}},
    {Type::HiF8, {"hifloat8"}},
    {Type::E2M1, {"float4_e2m1fn", "float4_e2m1", "fp4_e2m1"}},
    {Type::E1M2, {"float4_e1m2", "float4_e1m2fn", "fp4_e1m2"}},
});

// Rounding to odd keeps a second, coarser rounding from seeing a tie that the double did not have.
float round_to_odd(double value) {
    const auto nearest = static_cast<float>(value);
    if (std::isnan(value) || nearest == value) return nearest;
    const uint32_t truncated = std::bit_cast<uint32_t>(nearest) - (std::abs(nearest) > std::abs(value) ? 1 : 0);
    return std::bit_cast<float>(truncated | 1);
}

uint32_t nearest_float(Type type, double value) {
    if (type == Type::F32) return std::bit_cast<uint32_t>(static_cast<float>(value));
    const bool would_overflow_to_nan = type == Type::E4M3 && std::isfinite(value);
    const uint32_t code = isa::encode(type, round_to_odd(value), isa::Rounding::Default, would_overflow_to_nan);
    // The chip's conversion to e8m0 truncates.
    const bool is_short = type == Type::E8M0 && code < 0xFE && std::abs(value) >= 1.5 * isa::decode(type, code);
    return is_short ? code + 1 : code;
}

uint64_t nearest_integer(Type type, double value) {
    if (std::isnan(value)) return 0;
    const bool is_signed = is_signed_whole(type);
    const uint64_t most = ~uint64_t{0} >> (64 - isa::bits_of(type) + (is_signed ? 1 : 0));
    const double whole = std::nearbyint(value);
    if (whole >= static_cast<double>(most)) return most;
    if (whole >= 0) return static_cast<uint64_t>(whole);
    if (!is_signed) return 0;
    return static_cast<int64_t>(std::max(whole, -static_cast<double>(most + 1)));
}

uint64_t product(uint64_t a, uint64_t b, const Shape& shape) {
    uint64_t result = 0;
    if (__builtin_mul_overflow(a, b, &result)) throw BadInput(fmt::format("the shape {} is too large", text_of(shape)));
    return result;
}

}  // namespace

std::optional<Type> type_named(std::string_view name) {
    if (name.empty()) return std::nullopt;
    for (const auto& [type, names] : kNames) {
        if (name == isa::name_of(type) || std::ranges::find(names, name) != names.end()) return type;
    }
    return std::nullopt;
}

std::string name_of(Type type) {
    const auto* found = std::ranges::find(kNames, type, &Names::type);
    return std::string(found == kNames.end() ? isa::name_of(type) : found->names[0]);
}

std::string type_names() {
    std::string list;
    for (const Names& entry : kNames) list += fmt::format("{}{}", list.empty() ? "" : ", ", entry.names[0]);
    return list;
}

std::string text_of(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

uint64_t elements_of(const Shape& shape) {
    if (std::ranges::find(shape, 0) != shape.end()) return 0;
    uint64_t count = 1;
    for (const uint64_t extent : shape) count = product(count, extent, shape);
    return count;
}

uint64_t bytes_of(Type type, const Shape& shape) {
    const uint64_t count = elements_of(shape);
    return isa::is_nibble(type) ? count / 2 + count % 2 : product(count, isa::bytes_of(type), shape);
}

uint64_t code_at(Type type, std::span<const std::byte> bytes, uint64_t index) {
    if (isa::is_nibble(type)) return std::to_integer<uint64_t>(bytes[index / 2]) >> (index % 2 * 4) & 0xF;
    uint64_t code = 0;
    std::memcpy(&code, &bytes[index * isa::bytes_of(type)], isa::bytes_of(type));
    return code;
}

void set_code(Type type, std::span<std::byte> bytes, uint64_t index, uint64_t code) {
    if (isa::is_nibble(type)) {
        const uint64_t shift = index % 2 * 4;
        bytes[index / 2] = (bytes[index / 2] & std::byte{0xF0} >> shift) | static_cast<std::byte>(code & 0xF) << shift;
    } else {
        std::memcpy(&bytes[index * isa::bytes_of(type)], &code, isa::bytes_of(type));
    }
}

int64_t signed_value(Type type, uint64_t code) {
    const uint32_t unused = (64 - isa::bits_of(type)) % 64;
    return static_cast<int64_t>(code << unused) >> unused;
}

double value_of(Type type, uint64_t code) {
    if (isa::is_float(type)) return isa::decode(type, code);
    return is_signed_whole(type) ? static_cast<double>(signed_value(type, code)) : static_cast<double>(code);
}

double value_at(Type type, std::span<const std::byte> bytes, uint64_t index) {
    return value_of(type, code_at(type, bytes, index));
}

void set_value(Type type, std::span<std::byte> bytes, uint64_t index, double value) {
    set_code(type, bytes, index, isa::is_float(type) ? nearest_float(type, value) : nearest_integer(type, value));
}

}  // namespace davsim::data
