// The rules of QuantMX.
#include "operator.h"

#include <functional>
#include <numeric>

namespace quant_mx {
namespace {

constexpr uint32_t kPairCols = 2 * example::kMxGroup;  // scales are addressed in pairs
constexpr uint32_t kRegisterBytes = 256;

std::string needs_multiple(const char* option, uint32_t step, uint32_t given, const char* reason) {
    return std::string("the last dimension of ") + option + " must be a multiple of " + std::to_string(step) +
           ", not " + std::to_string(given) + ": " + reason;
}

std::string needs_rank(const char* option, size_t rank, size_t given) {
    return std::string(option) + " must have the rank of --shape, " + std::to_string(rank) + ", not " +
           std::to_string(given);
}

}  // namespace

std::optional<std::string> Operator::broken_rule() const {
    if (shape.size() > kMostRank) return "--shape must have rank 1 to 4, not " + std::to_string(shape.size());
    if (view.size() != shape.size()) return needs_rank("--view", shape.size(), view.size());
    if (tile.size() != shape.size()) return needs_rank("--tile", shape.size(), tile.size());
    // In doubles, since the product of four extents can overflow any integer.
    if (std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>()) > kMostElements) {
        return "--shape may hold at most " + std::to_string(kMostElements) + " elements";
    }
    if (from == Source::Fp32 && to == Element::E2m1) return "--to e2m1 needs --from bf16 or fp16";

    if (shape.back() % kPairCols != 0) {
        return needs_multiple("--shape", kPairCols, shape.back(), "scales come in pairs, each for 32 columns");
    }
    if (view.back() % kPairCols != 0) {
        return needs_multiple("--view", kPairCols, view.back(), "a view starts at a pair of scales");
    }
    if (tile.back() % example::kMxGroup != 0) {
        return needs_multiple("--tile", example::kMxGroup, tile.back(), "a tile holds whole groups");
    }
    if (!performance_mode) return std::nullopt;

    if (view.back() * source_bytes() % kRegisterBytes != 0) {
        return needs_multiple("--view", kRegisterBytes / source_bytes(), view.back(),
                              "--performance-mode 1 needs a multiple of 256 bytes");
    }
    if (shape.back() % view.back() != 0) {
        return "with --performance-mode 1 the last dimension of --view must divide that of --shape, and " +
               std::to_string(view.back()) + " does not divide " + std::to_string(shape.back());
    }
    return std::nullopt;
}

const example::FloatFormat& Operator::source_format() const {
    if (from == Source::Fp32) return example::kFp32;
    return from == Source::Bf16 ? example::kBf16 : example::kFp16;
}

size_t Operator::size() const { return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies<>()); }

}  // namespace quant_mx
