// Each narrow format is a sorted list of magnitudes, and rounding is a choice between two neighbours.
#include "tests/isa/reference.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "isa/formats/types.h"

namespace davsim::isa::test {
namespace {

using enum Type;

double binary_magnitude(uint32_t code, int mantissa_bits, int bias) {
    const int exponent = code >> mantissa_bits;
    const double fraction = std::ldexp(code % (1U << mantissa_bits), -mantissa_bits);
    return exponent == 0 ? std::ldexp(fraction, 1 - bias) : std::ldexp(1 + fraction, exponent - bias);
}

double hif8_magnitude(uint32_t code) {
    struct Form {
        uint32_t prefix;
        int exponent_bits, mantissa_bits, least_exponent;
    };
    if (code < 8) return code == 0 ? 0 : std::ldexp(1, static_cast<int>(code) - 23);
    if (code < 16) return code / 8.0;
    for (const Form form : {Form{0b11, 3, 1, 8}, {0b10, 2, 2, 4}, {0b01, 1, 3, 2}, {0b001, 0, 3, 1}}) {
        const int below_sign = form.exponent_bits + form.mantissa_bits;
        if (code >> (below_sign + 1) != form.prefix) continue;
        const int exponent = form.least_exponent + (code % (1U << below_sign) >> form.mantissa_bits);
        const double fraction = std::ldexp(code % (1U << form.mantissa_bits), -form.mantissa_bits);
        return std::ldexp(1 + fraction, (code >> below_sign & 1) != 0 ? -exponent : exponent);
    }
    return NAN;
}

// Takes the codes of Inf and NaN for ordinary numbers.
double magnitude_of(Type type, uint32_t code) {
    switch (type) {
        case F16: return binary_magnitude(code, 10, 15);
        case BF16: return binary_magnitude(code, 7, 127);
        case E4M3: return binary_magnitude(code, 3, 7);
        case E5M2: return binary_magnitude(code, 2, 15);
        case E2M1: return std::vector{0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0}.at(code);
        case E1M2: return code / 4.0;
        default: return hif8_magnitude(code);
    }
}

uint32_t overflow_code(Type type) {
    static const std::map<Type, uint32_t> codes = {{F16, 0x7C00}, {BF16, 0x7F80}, {E4M3, 0x7F}, {E5M2, 0x7C},
                                                   {HiF8, 0x6F},  {E2M1, 7},      {E1M2, 7}};
    return codes.at(type);
}

using Grid = std::vector<std::pair<double, uint32_t>>;

// The last entry is the first magnitude that overflows, except for fp4.
const Grid& grid_of(Type type) {
    static std::map<Type, Grid> grids;
    Grid& grid = grids[type];
    if (grid.empty()) {
        for (uint32_t code = 0; code <= (type == HiF8 ? 0x7F : overflow_code(type)); ++code) {
            grid.emplace_back(magnitude_of(type, code), code);
        }
        std::ranges::sort(grid);
    }
    return grid;
}

bool rounds_away(double fraction, bool odd, bool negative, Rounding rounding) {
    switch (rounding) {
        case Rounding::NearestEven: return fraction > 0.5 || (fraction == 0.5 && odd);
        case Rounding::NearestAway: return fraction >= 0.5;
        case Rounding::Floor: return fraction > 0 && negative;
        case Rounding::Ceil: return fraction > 0 && !negative;
        case Rounding::Odd: return fraction > 0 && !odd;
        default: return false;
    }
}

uint32_t integer_code(Type type, double value, Rounding rounding, bool saturate) {
    if (std::isnan(value)) return 0;
    const double span = std::ldexp(1, bits_of(type)), least = is_signed_integer(type) ? -span / 2 : 0;
    if (saturate || std::isinf(value)) value = std::clamp(value, least, least + span - 1);
    const double low_bits = std::fmod(whole_number(value, rounding), span);
    return static_cast<uint32_t>(low_bits < 0 ? low_bits + span : low_bits);
}

uint32_t f32_code(double value, Rounding rounding) {
    if (std::isnan(value)) return 0x7FFFFFFF;
    if (value == 0 || std::isinf(value)) return bits(static_cast<float>(value));
    const int unit = std::max(std::ilogb(value) - 23, -149);
    return bits(static_cast<float>(std::ldexp(whole_number(std::ldexp(value, -unit), rounding), unit)));
}

}  // namespace

double whole_number(double value, Rounding rounding) {
    const double below = std::floor(std::abs(value));
    const bool up = rounds_away(std::abs(value) - below, std::fmod(below, 2) == 1, value < 0, rounding);
    return std::copysign(below + (up ? 1 : 0), value);
}

double value_of(Type type, uint32_t code) {
    if (type == F32) return from_bits(code);
    if (type == E8M0) return code == 0xFF ? NAN : std::ldexp(1, static_cast<int>(code) - 127);
    const uint32_t sign = 1U << (bits_of(type) - 1), rest = code % sign;
    if (is_integer(type)) return is_signed_integer(type) && code >= sign ? code - 2.0 * sign : code;
    double magnitude = magnitude_of(type, rest);
    if (!is_fp4(type) && rest == overflow_code(type)) magnitude = type == E4M3 ? NAN : INFINITY;
    if (type == HiF8 ? code == 0x80 : rest > overflow_code(type)) magnitude = NAN;
    return code >= sign ? -magnitude : magnitude;
}

uint32_t code_of(Type type, double value, Rounding rounding, bool saturate) {
    if (is_integer(type)) return integer_code(type, value, rounding, saturate);
    if (type == F32) return f32_code(value, rounding);
    if (type == E8M0) return std::isnan(value) ? 0xFF : std::clamp(std::logb(value) + 127, 0.0, 254.0);
    const uint32_t sign = 1U << (bits_of(type) - 1);
    if (std::isnan(value)) return saturate || is_fp4(type) ? 0 : type == HiF8 ? 0x80 : sign - 1;

    const Grid& grid = grid_of(type);
    const double magnitude = is_fp4(type) ? std::min(std::abs(value), grid.back().first) : std::abs(value);
    size_t index = std::ranges::upper_bound(grid, magnitude, {}, &Grid::value_type::first) - grid.begin() - 1;
    if (!is_fp4(type)) index = std::min(index, grid.size() - 2);
    if (index + 1 < grid.size()) {
        const double fraction = (magnitude - grid[index].first) / (grid[index + 1].first - grid[index].first);
        if (std::isinf(value) || rounds_away(fraction, index % 2 == 1, value < 0, rounding)) ++index;
    }
    if (saturate && !is_fp4(type)) index = std::min(index, grid.size() - 2);
    const bool negative = std::signbit(value) && (type != HiF8 || index != 0);
    return grid[index].second | (negative ? sign : 0);
}

}  // namespace davsim::isa::test
