#include "tools/run/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace davsim::run {

bool Verdict::met() const {
    const auto is_right = [](const ComparedArgument& argument) { return argument.comparison.mismatches == 0; };
    return completed && !too_slow() && std::ranges::all_of(arguments, is_right);
}

std::string Verdict::describe(int status) const {
    std::string text;
    for (const ComparedArgument& argument : arguments) {
        text += fmt::format("davsim: {}: {}", argument.name, data::describe(argument.comparison));
        if (!text.ends_with('\n')) text += '\n';
    }
    if (max_cycles && too_slow())
        text += fmt::format("davsim: too slow: {} cycles, and max_cycles is {}\n", cycles, *max_cycles);
    text += fmt::format("davsim: {} {}", status == 0 ? "passed" : "failed", file);
    if (!variant_name.empty()) text += fmt::format(", variant {} ({})", variant, variant_name);
    return text + (completed ? "\n" : "; its launch did not complete\n");
}

}  // namespace davsim::run
