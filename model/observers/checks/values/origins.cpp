#include "model/observers/checks/values/origins.h"

#include <fmt/format.h>

#include <algorithm>

namespace davsim::model {
namespace {

using isa::Arithmetic;
using isa::Grade;
using isa::Tag;

// The number after these stands for all further origins, and the last is that of isa::kScrambled.
constexpr size_t kMostOrigins = isa::kOriginMask - 2;

Grade grade_of_result(const Wrap& wrap) {
    const int64_t half = int64_t{1} << (wrap.bits - 1);
    if (wrap.arithmetic == Arithmetic::Signed) return Grade::Wrapped;
    if (wrap.exact < 0)
        return wrap.exact >= -half || wrap.arithmetic == Arithmetic::UnsignedDifference ? Grade::Negative
                                                                                        : Grade::Wrapped;
    return wrap.exact < 2 * half ? Grade::TopBitSet : Grade::Wrapped;
}

}  // namespace

std::string Wrap::describe() const {
    const int64_t range = int64_t{1} << bits, low = exact & (range - 1);
    const bool as_signed = arithmetic == Arithmetic::Signed || low == exact;
    const int64_t left = as_signed && low >= range / 2 ? low - range : low;
    if (arithmetic == Arithmetic::Narrowing)
        return fmt::format("{} is narrowed to {} bits, which leaves {}", exact, bits, left);
    return fmt::format("the result {} does not fit {} {}-bit integer, and wraps to {}", exact,
                       as_signed ? "a signed" : "an unsigned", bits, left);
}

Tag Origins::declare(const UnsetVariable& variable) {
    const size_t index = std::ranges::find(variables_, variable) - variables_.begin();
    if (index == variables_.size() && index < kMostOrigins) variables_.push_back(variable);
    return isa::with_grade(index + 1, Grade::Unset);
}

Tag Origins::wrap(const Wrap& wrap, Tag operands) {
    if (operands == isa::kScrambled) return operands;
    if (isa::grade_of(operands) == Grade::Unset) {
        const UnsetVariable* unset = variable(operands);
        const bool is_first = unset != nullptr && unset->first_arithmetic == nullptr;
        return is_first ? declare({unset->declaration, wrap.site}) : operands;
    }
    const Grade before = isa::grade_of(operands), grade = grade_of_result(wrap);
    const bool subtracts = wrap.arithmetic == Arithmetic::UnsignedDifference;

    // Unsigned arithmetic that wraps one way and then the other gives the right result.
    if (before == Grade::Negative && grade == Grade::Wrapped && wrap.arithmetic == Arithmetic::UnsignedSum) return 0;
    if (before == Grade::Wrapped && grade == Grade::Negative && subtracts) return 0;
    // Only code that means to wrap goes on to take the low bits.
    if (before == Grade::Wrapped && wrap.arithmetic == Arithmetic::Narrowing) return isa::kScrambled;
    // A sum or a product is negative only through an operand, such as an int that was converted.
    if (grade == Grade::Negative && !subtracts && wrap.arithmetic != Arithmetic::Narrowing) return operands;
    return operands != 0 && before >= grade ? operands : number(wrap, grade);
}

Tag Origins::number(const Wrap& wrap, Grade grade) {
    const auto known = std::ranges::find_if(
        wraps_, [&](const GradedWrap& each) { return each.latest.site == wrap.site && each.grade == grade; });
    const size_t index = known - wraps_.begin();
    if (known != wraps_.end()) {
        known->latest = wrap;
    } else if (index < kMostOrigins) {
        wraps_.push_back({wrap, grade});
    }
    return isa::with_grade(index + 1, grade);
}

const UnsetVariable* Origins::variable(Tag tag) const {
    const size_t index = (tag & isa::kOriginMask) - 1;
    return index < variables_.size() ? &variables_[index] : nullptr;
}

const Wrap* Origins::wrap(Tag tag) const {
    const size_t index = (tag & isa::kOriginMask) - 1;
    return index < wraps_.size() ? &wraps_[index].latest : nullptr;
}

}  // namespace davsim::model
