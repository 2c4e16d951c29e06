// Measures the distance between each pair of elements, as a number and in steps of their format.
#include "tools/data/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "isa/formats/types.h"
#include "tools/data/codes.h"
#include "tools/data/pattern.h"

namespace davsim::data {
namespace {

using isa::Type;

constexpr size_t kMismatchesShown = 5;
constexpr uint64_t kNoDistance = std::numeric_limits<uint64_t>::max();
constexpr uint64_t kMiddle = uint64_t{1} << 63;

// HiFloat8's codes are not in the order of their values.
uint64_t rank_of_hif8(uint64_t code) {
    static const auto kRanks = [] {
        std::array<uint8_t, 256> ranks{};
        for (uint64_t one = 0; one < ranks.size(); ++one) {
            for (uint64_t other = 0; other < ranks.size(); ++other)
                ranks[one] += value_of(Type::HiF8, other) < value_of(Type::HiF8, one) ? 1 : 0;
        }
        return ranks;
    }();
    return kRanks[code];
}

// Neighbouring values have neighbouring ranks, and both zeros have the same.
uint64_t rank_of(Type type, uint64_t code) {
    if (is_signed_whole(type)) return kMiddle + static_cast<uint64_t>(signed_value(type, code));
    if (is_whole(type) || type == Type::E8M0) return code;
    if (type == Type::HiF8) return rank_of_hif8(code);
    const uint64_t sign = uint64_t{1} << (isa::bits_of(type) - 1);
    return (code & sign) != 0 ? kMiddle - (code - sign) : kMiddle + code;
}

struct Distance {
    double error = 0;
    uint64_t ulps = 0;

    auto operator<=>(const Distance&) const = default;
};

// Empty if the two different codes match.
std::optional<Distance> judge(Type type, uint64_t got, uint64_t expected, const Tolerance& tolerance) {
    const double value = value_of(type, got), wanted = value_of(type, expected);
    if (std::isnan(value) && std::isnan(wanted)) return std::nullopt;
    if (std::isnan(value) || std::isnan(wanted)) return Distance{std::numeric_limits<double>::infinity(), kNoDistance};

    const uint64_t a = rank_of(type, got), b = rank_of(type, expected), ulps = std::max(a, b) - std::min(a, b);
    const double error = is_whole(type) ? static_cast<double>(ulps) : std::abs(value - wanted);
    if (std::isinf(error)) return Distance{error, ulps};  // no tolerance covers an overflow
    if (tolerance.ulps && ulps <= *tolerance.ulps) return std::nullopt;
    const double allowed = tolerance.atol.value_or(0) + tolerance.rtol.value_or(0) * std::abs(wanted);
    if ((tolerance.atol || tolerance.rtol) && error <= allowed) return std::nullopt;
    return Distance{error, ulps};
}

std::string show(Type type, uint64_t code) {
    if (is_signed_whole(type)) return std::to_string(signed_value(type, code));
    if (is_whole(type)) return std::to_string(code);
    return fmt::format("{} (0x{:0{}x})", static_cast<float>(value_of(type, code)), code, isa::bits_of(type) / 4);
}

Mismatch mismatch_at(uint64_t at, std::span<const std::byte> got, const Tensor& expected, Distance distance) {
    const Type type = expected.type;
    Mismatch mismatch{expected.shape, show(type, code_at(type, got, at)), show(type, code_at(type, expected.bytes, at)),
                      distance.error, distance.ulps};
    for (size_t axis = expected.shape.size(); axis-- > 0; at /= expected.shape[axis])
        mismatch.index[axis] = at % expected.shape[axis];
    return mismatch;
}

std::string line_of(const Mismatch& mismatch) {
    return fmt::format("{}: got {}, expected {}", text_of(mismatch.index), mismatch.got, mismatch.expected);
}

}  // namespace

Comparison compare(std::span<const std::byte> got, const Tensor& expected, const Tolerance& tolerance) {
    if (got.size() != expected.bytes.size()) throw std::invalid_argument("cannot compare tensors of different sizes");
    Comparison result;
    result.elements = elements_of(expected.shape);
    if (got.empty() || std::memcmp(got.data(), expected.bytes.data(), got.size()) == 0) return result;

    Pattern pattern(expected.type, expected.shape);
    MismatchMap map(expected.shape);
    Distance worst;
    uint64_t worst_at = 0;
    for (uint64_t at = 0; at < result.elements; ++at) {
        const uint64_t code = code_at(expected.type, got, at), wanted = code_at(expected.type, expected.bytes, at);
        if (code == wanted) continue;
        const std::optional<Distance> distance = judge(expected.type, code, wanted, tolerance);
        if (!distance) continue;
        if (result.mismatches++ == 0 || *distance > worst) {
            worst = *distance;
            worst_at = at;
        }
        if (result.first.size() < kMismatchesShown) result.first.push_back(mismatch_at(at, got, expected, *distance));
        pattern.add(at, code, wanted, distance->ulps);
        MismatchMap::Cell& cell = map.cell_of(at);
        if (cell.mismatches++ == 0) cell = {1, at, show(expected.type, code), show(expected.type, wanted)};
    }
    if (result.mismatches == 0) return result;
    result.worst = mismatch_at(worst_at, got, expected, worst);
    result.map = std::move(map);
    result.pattern = pattern.describe();
    return result;
}

uint64_t count_beyond(std::span<const std::byte> got, const Tensor& expected, const Tolerance& tolerance,
                      const Allowance& allowance) {
    Tolerance bound = allowance.bound;
    if (bound.is_exact()) bound.atol = std::numeric_limits<double>::max();
    uint64_t count = 0;
    const uint64_t elements = elements_of(expected.shape);
    for (uint64_t at = 0; at < elements; ++at) {
        const uint64_t code = code_at(expected.type, got, at), wanted = code_at(expected.type, expected.bytes, at);
        if (code != wanted && judge(expected.type, code, wanted, tolerance) &&
            judge(expected.type, code, wanted, bound))
            ++count;
    }
    return count;
}

std::string describe(const Comparison& comparison) {
    if (!comparison.worst) return fmt::format("all {} elements match\n", comparison.elements);
    std::string text = fmt::format("{} of {} elements differ{}{}\n", comparison.mismatches, comparison.elements,
                                   comparison.pattern.empty() ? "" : ": ", comparison.pattern);
    for (const Mismatch& mismatch : comparison.first) text += fmt::format("  {}\n", line_of(mismatch));
    const Mismatch& worst = *comparison.worst;
    text += "  worst " + line_of(worst);
    if (worst.ulps != kNoDistance)
        text += fmt::format(", off by {:.6g} ({} ulp{})", worst.error, worst.ulps, worst.ulps == 1 ? "" : "s");
    return text + '\n';
}

}  // namespace davsim::data
