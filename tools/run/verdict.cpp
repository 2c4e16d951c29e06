#include "tools/run/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace davsim::run {
namespace {

double share_of(const data::Comparison& comparison) {
    return static_cast<double>(comparison.mismatches) / static_cast<double>(comparison.elements);
}

}  // namespace

ComparedArgument ComparedArgument::of(std::string name, std::span<const std::byte> got, const data::Tensor& expected,
                                      const data::Tolerance& tolerance,
                                      const std::optional<data::Allowance>& allowance) {
    ComparedArgument argument{std::move(name), tolerance, data::compare(got, expected, tolerance), allowance};
    if (allowance && argument.comparison.mismatches > 0)
        argument.beyond_bound = data::count_beyond(got, expected, tolerance, *allowance);
    return argument;
}

std::string ComparedArgument::describe() const {
    if (!allowance || comparison.mismatches == 0) return data::describe(comparison);
    const std::string shares =
        fmt::format("a share of {:.3g}, and the case allows {:g}", share_of(comparison), allowance->share);
    if (passes())
        return fmt::format("{} of {} elements differ: {}", comparison.mismatches, comparison.elements, shares);
    std::string text = data::describe(comparison) + "  that is " + shares;
    if (beyond_bound > 0) text += fmt::format("; too far off for any share: {}", beyond_bound);
    return text;
}

bool ComparedArgument::passes() const {
    return comparison.mismatches == 0 || (allowance && beyond_bound == 0 && share_of(comparison) <= allowance->share);
}

bool Verdict::met() const {
    return completed && !too_slow() && std::ranges::all_of(arguments, &ComparedArgument::passes);
}

std::string Verdict::describe(int status) const {
    std::string text;
    uint64_t elements = 0;
    for (const ComparedArgument& argument : arguments) {
        elements += argument.comparison.elements;
        text += fmt::format("davsim: {}: {}", argument.name, argument.describe());
        if (!text.ends_with('\n')) text += '\n';
    }
    text += printed_traces;
    if (max_cycles && too_slow())
        text += fmt::format("davsim: too slow: {} cycles, and max_cycles is {}\n", cycles, *max_cycles);
    for (const std::string& note : notes) text += fmt::format("davsim: {}\n", note);
    text += fmt::format("davsim: {} {}", status == 0 ? "passed" : "failed", file);
    if (!variant_name.empty()) text += fmt::format(", variant {} ({})", variant, variant_name);
    if (!completed) return text + "; its launch did not complete\n";
    return text + (elements == 0 ? "; it compares nothing\n" : "\n");
}

}  // namespace davsim::run
