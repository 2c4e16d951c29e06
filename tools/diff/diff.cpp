#include "tools/diff/diff.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <iostream>
#include <optional>

#include "tools/diff/comparison.h"
#include "tools/support/bad_input.h"
#include "tools/support/command_line.h"

namespace davsim::diff {
namespace {

constexpr const char* kUsage = R"(Usage: davsim diff DIR_A DIR_B [--fail-above PERCENT]

Compares two reports of `davsim run --report` by kernel, pipe and source line. A is the baseline.

)";

constexpr const char* kNotes = R"(
Exit status: 0; with --fail-above, 1 if B is too much slower or its run failed;
2 for wrong usage or bad input.

Examples:
  davsim diff before after
  davsim diff baseline report --fail-above 2.5
)";

double parse_percent(std::string_view given) {
    const std::string_view text = given.substr(0, given.size() - (given.ends_with('%') ? 1 : 0));
    double percent = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), percent);
    if (error != std::errc() || end != text.end() || !std::isfinite(percent) || percent < 0)
        throw BadInput(fmt::format("--fail-above is '{}'; expected a percentage of 0 or more, such as 2.5", given));
    return percent;
}

}  // namespace

int diff(const std::vector<std::string>& arguments) {
    auto described = support::no_options();
    described.add_options()("fail-above", support::text_value("PERCENT"), "fail if a kernel's cycles grow by more");
    const auto line = support::parse_command_line({"diff", kUsage, kNotes}, described, arguments);
    if (!line) return 0;
    if (line->operands.size() != 2) throw BadInput("expected two report folders; see `davsim diff --help`");
    std::optional<double> percent;
    if (const auto text = line->text("fail-above")) percent = parse_percent(*text);

    const Measures a = read_measures(line->operands[0]), b = read_measures(line->operands[1]);
    if (percent && !(a.has_timing && b.has_timing)) {
        throw BadInput(fmt::format("the run in '{}' skipped timing, so --fail-above has no cycles to judge",
                                   line->operands[a.has_timing ? 1 : 0]));
    }
    if (percent && !a.failure.empty())
        throw BadInput(fmt::format("the run in '{}' {}, so it is no baseline", line->operands[0], a.failure));
    std::cout << describe_comparison(a, b);
    if (!percent) return 0;

    std::vector<std::string> found = regressions(a, b, *percent);
    // A run that fails early takes few cycles.
    if (!b.failure.empty()) found.push_back("B " + b.failure);
    for (const std::string& regression : found) std::cout << "regression: " << regression << '\n';
    return found.empty() ? 0 : 1;
}

}  // namespace davsim::diff
