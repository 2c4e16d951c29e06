// Keeps only bounds, so that a wholly wrong tensor costs no memory.
#include "tools/data/pattern.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "isa/formats/types.h"
#include "tools/data/codes.h"

namespace davsim::data {
namespace {

// Such as "row 3", "the last 8 columns" or "rows 2 to 5".
std::string part_of(Extent part, uint64_t whole, std::string_view noun) {
    const bool is_last = part.most + 1 == whole;
    if (part.is_single()) return is_last ? fmt::format("the last {}", noun) : fmt::format("{} {}", noun, part.least);
    if (is_last) return fmt::format("the last {} {}s", part.size(), noun);
    if (part.least == 0) return fmt::format("the first {} {}s", part.size(), noun);
    return fmt::format("{}s {} to {}", noun, part.least, part.most);
}

}  // namespace

Pattern::Pattern(isa::Type type, const Shape& shape)
    : type_(type), elements_(elements_of(shape)), width_(shape.empty() ? 1 : shape.back()) {}

void Pattern::add(uint64_t index, uint64_t got, uint64_t expected, uint64_t ulps) {
    ++count_;
    indices_.add(index);
    columns_.add(index % width_);
    stride_ = std::gcd(stride_, index - indices_.least);
    codes_.add(got);
    differences_.add(got - expected);
    ulps_.add(ulps);
}

// Whether scattered mismatches would hardly all fall in so small a part. Any few have bounds that fit them.
bool Pattern::is_cluster(uint64_t part, uint64_t whole) const {
    const double share = static_cast<double>(part) / static_cast<double>(whole),
                 others = static_cast<double>(count_ - 1);
    return count_ >= 3 && (others + 1) * std::pow(share, others) < 0.01;
}

std::string Pattern::places() const {
    if (count_ == elements_) return "";
    const uint64_t height = elements_ / width_;
    const Extent rows{indices_.least / width_, indices_.most / width_};
    const bool is_solid = count_ == indices_.size();
    if (stride_ > 1 && !columns_.is_single() && is_cluster(1, stride_))
        return fmt::format("all a multiple of {} elements apart, from element {}", stride_, indices_.least);

    const bool fills_columns = count_ == columns_.size() * height && columns_.size() < width_;
    if (!rows.is_single() && (fills_columns || is_cluster(columns_.size(), width_))) {
        return fmt::format("all in {} of {}", part_of(columns_, width_, "column"),
                           is_cluster(rows.size(), height) ? part_of(rows, height, "row") : "each row");
    }
    const bool fills_rows = count_ == rows.size() * width_;
    if (width_ > 1 && (fills_rows || (!is_solid && is_cluster(rows.size(), height))))
        return "all in " + part_of(rows, height, "row");
    if ((is_solid && count_ > 1) || is_cluster(indices_.size(), elements_))
        return "all in " + part_of(indices_, elements_, "element");
    return "";
}

std::string Pattern::values() const {
    if (ulps_.most == 0) return "only the sign of zero differs";
    if (count_ > 1 && codes_.is_single()) {
        if (codes_.least == 0) return "all still zero, as if never written";
        if (codes_.least == ~uint64_t{0} >> (64 - isa::bits_of(type_))) return "all bits set, as if never written";
    }
    if (count_ > 1 && differences_.is_single() && ulps_.most != std::numeric_limits<uint64_t>::max()) {
        const auto difference = static_cast<int64_t>(differences_.least);
        if (type_ == isa::Type::E8M0) return fmt::format("every exponent is off by {:+}", difference);
        if (is_whole(type_) && ulps_.is_single() &&
            (difference < 0 ? -differences_.least : differences_.least) == ulps_.least)
            return fmt::format("all off by {:+}", difference);
    }
    if (ulps_.most == 1) return isa::is_float(type_) ? "none off by more than 1 ulp" : "none off by more than 1";
    return "";
}

std::string Pattern::describe() const {
    if (count_ == 0) return "";
    const std::string where = places(), what = values();
    return where + (where.empty() || what.empty() ? "" : "; ") + what;
}

}  // namespace davsim::data
