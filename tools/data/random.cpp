// The standard fixes what mt19937_64 yields, but not its distributions or libm's log, so those are written out here.
#include "tools/data/random.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "isa/formats/convert.h"
#include "isa/formats/types.h"
#include "tools/data/codes.h"
#include "tools/support/bad_input.h"

namespace davsim::data {
namespace {

using Engine = std::mt19937_64;

// From 0 to just under 1.
double fraction(Engine& engine) { return static_cast<double>(engine() >> 11) * 0x1p-53; }

// Of a positive, normal number: ln(m) = 2 atanh((m - 1) / (m + 1)) for its mantissa m.
double logarithm(double x) {
    const auto bits = std::bit_cast<uint64_t>(x);
    const int exponent = static_cast<int>(bits >> 52) - 1023;
    const auto mantissa = std::bit_cast<double>((bits & ((uint64_t{1} << 52) - 1)) | uint64_t{1023} << 52);
    const double ratio = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    for (int odd = 31; odd > 0; odd -= 2) series = series * (ratio * ratio) + 1.0 / odd;
    return exponent * std::numbers::ln2 + 2 * ratio * series;
}

// Marsaglia's polar method. IEEE 754 fixes the result of a square root.
double normal(Engine& engine) {
    for (;;) {
        const double x = 2 * fraction(engine) - 1;
        const double y = 2 * fraction(engine) - 1;
        const double square = x * x + y * y;
        if (square > 0 && square < 1) return x * std::sqrt(2 * std::abs(logarithm(square)) / square);
    }
}

struct Range {
    double low, high;
};

Range range_of(isa::Type type, const RandomValues& values, Range usual, Range possible) {
    const Range range{values.low.value_or(usual.low), values.high.value_or(usual.high)};
    if (possible.low <= range.low && range.low <= range.high && range.high <= possible.high) return range;
    throw BadInput(fmt::format("cannot draw {} from {} to {}; expected {} <= low <= high <= {}", data::name_of(type),
                               range.low, range.high, possible.low, possible.high));
}

[[noreturn]] void refuse_empty(isa::Type type, Range range) {
    throw BadInput(fmt::format("{} has no value from {} to {}", data::name_of(type), range.low, range.high));
}

void fill_floats(Tensor& tensor, uint64_t count, const RandomValues& values, Engine& engine) {
    const isa::Type type = tensor.type;
    const double most =
        isa::decode(type, isa::encode(type, std::numeric_limits<float>::max(), isa::Rounding::Default, true));
    const bool has_sign = type != isa::Type::E8M0;
    const Range range = range_of(type, values, {has_sign ? -1.0 : 0.0, 1}, {has_sign ? -most : 0, most});
    // Rounding may leave the range. If that holds any value, at least a third of the draws stay in it.
    constexpr int kMostDraws = 200;
    for (uint64_t at = 0; at < count; ++at) {
        for (int draw = 0;; ++draw) {
            if (draw == kMostDraws) refuse_empty(type, range);
            set_value(type, tensor.bytes, at, range.low + (range.high - range.low) * fraction(engine));
            const double value = value_at(type, tensor.bytes, at);
            if (range.low <= value && value <= range.high) break;
        }
    }
}

// In two's complement, and saturated: a double cannot hold the largest 64-bit integers.
uint64_t integer_code(isa::Type type, double value) {
    const isa::Type wide = is_signed_whole(type) ? isa::Type::S64 : isa::Type::U64;
    uint64_t code = 0;
    set_value(wide, std::as_writable_bytes(std::span(&code, 1)), 0, value);
    return code;
}

void fill_integers(Tensor& tensor, uint64_t count, const RandomValues& values, Engine& engine) {
    const isa::Type type = tensor.type;
    const uint64_t most = ~uint64_t{0} >> (64 - isa::bits_of(type) + (is_signed_whole(type) ? 1 : 0));
    const Range whole{is_signed_whole(type) ? value_of(type, most + 1) : 0, value_of(type, most)};
    const Range range = range_of(type, values, whole, whole);
    if (std::ceil(range.low) > range.high) refuse_empty(type, range);
    const uint64_t low = integer_code(type, std::ceil(range.low));
    const uint64_t span = integer_code(type, std::floor(range.high)) - low;
    const uint64_t mask = span == 0 ? 0 : ~uint64_t{0} >> std::countl_zero(span);
    for (uint64_t at = 0; at < count;) {
        const uint64_t offset = engine() & mask;
        if (offset <= span) set_code(type, tensor.bytes, at++, low + offset);
    }
}

}  // namespace

Tensor random_tensor(isa::Type type, const Shape& shape, const RandomValues& values) {
    if (type == isa::Type::None) throw BadInput("random values need a type, such as dtype = \"float32\"");
    Tensor tensor{type, shape, std::vector<std::byte>(bytes_of(type, shape))};
    const uint64_t count = elements_of(shape);
    Engine engine(values.seed);
    if (values.distribution == RandomValues::Distribution::Normal) {
        if (values.low || values.high) throw BadInput("a normal distribution takes no low or high");
        if (!isa::is_float(type))
            throw BadInput("a normal distribution needs a float type, and not " + data::name_of(type));
        for (uint64_t at = 0; at < count; ++at) set_value(type, tensor.bytes, at, normal(engine));
    } else if (isa::is_float(type)) {
        fill_floats(tensor, count, values, engine);
    } else {
        fill_integers(tensor, count, values, engine);
    }
    return tensor;
}

}  // namespace davsim::data
