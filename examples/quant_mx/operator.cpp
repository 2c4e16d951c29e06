// The rules of QuantMX.
#include "operator.h"

#include <functional>
#include <numeric>
#include <utility>

namespace quant_mx {
namespace {

constexpr uint32_t kRegisterBytes = 256;

std::string needs_multiple(const char* option, uint32_t step, uint32_t given, const char* reason,
                           const char* dimension = "last") {
    return std::string("the ") + dimension + " dimension of " + option + " must be a multiple of " +
           std::to_string(step) + ", not " + std::to_string(given) + ": " + reason;
}

std::string needs_rank(const char* option, size_t rank, size_t given) {
    return std::string(option) + " must have the rank of --shape, " + std::to_string(rank) + ", not " +
           std::to_string(given);
}

std::optional<std::string> broken_row_rule(const Operator& op) {
    if (op.shape.back() % kMxPair != 0) {
        return needs_multiple("--shape", kMxPair, op.shape.back(), "scales come in pairs, each for 32 columns");
    }
    if (op.view.back() % kMxPair != 0) {
        return needs_multiple("--view", kMxPair, op.view.back(), "a view starts at a pair of scales");
    }
    if (op.tile.back() % example::kMxGroup != 0) {
        return needs_multiple("--tile", example::kMxGroup, op.tile.back(), "a tile holds whole groups");
    }
    if (op.performance_mode && op.view.back() * op.source_bytes() % kRegisterBytes != 0) {
        return needs_multiple("--view", kRegisterBytes / op.source_bytes(), op.view.back(),
                              "--performance-mode 1 needs a multiple of 256 bytes");
    }
    return std::nullopt;
}

std::optional<std::string> broken_column_rule(const Operator& op) {
    if (op.shape.size() < 2) return "--axis -2 needs a --shape of rank 2 or more";
    for (const auto& [option, extents] : {std::pair{"--shape", op.shape}, {"--view", op.view}, {"--tile", op.tile}}) {
        if (const uint32_t rows = extents[extents.size() - 2]; rows % kMxPair != 0) {
            return needs_multiple(option, kMxPair, rows, "scales come in pairs, each for 32 rows", "second to last");
        }
        if (op.to == Element::E2m1 && extents.back() % 2 != 0) {
            return needs_multiple(option, 2, extents.back(), "e2m1 packs two columns to a byte");
        }
    }
    return std::nullopt;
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
    return by_columns ? broken_column_rule(*this) : broken_row_rule(*this);
}

const example::FloatFormat& Operator::source_format() const {
    if (from == Source::Fp32) return example::kFp32;
    return from == Source::Bf16 ? example::kBf16 : example::kFp16;
}

size_t Operator::size() const { return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies<>()); }

}  // namespace quant_mx
