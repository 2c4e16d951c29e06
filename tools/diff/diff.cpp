#include "tools/diff/diff.h"

#include <fmt/core.h>

#include <iostream>
#include <optional>

#include "tools/diff/comparison.h"
#include "tools/diff/growth.h"
#include "tools/diff/suites.h"
#include "tools/support/bad_input.h"
#include "tools/support/command_line.h"

namespace davsim::diff {
namespace {

constexpr const char* kUsage = R"(Usage: davsim diff DIR_A DIR_B [--fail-above PERCENT]

Compares two reports of `davsim run --report` by kernel, pipe and source line. A is the baseline.
It also compares two folders of `davsim test --report` or `pytest --davsim-report`, test by test.

)";

constexpr const char* kNotes = R"(
Exit status: 0; with --fail-above, 1 if B is too much slower or its run failed;
2 for wrong usage or bad input.

Examples:
  davsim diff before after
  davsim diff baseline report --fail-above 2.5
)";

}  // namespace

int diff(const std::vector<std::string>& arguments) {
    auto described = support::no_options();
    described.add_options()("fail-above", support::text_value("PERCENT"),
                            "fail if a kernel's cycles, or a test's, grow by more");
    const auto line = support::parse_command_line({"diff", kUsage, kNotes}, described, arguments);
    if (!line) return 0;
    if (line->operands.size() != 2) throw BadInput("expected two report folders; see `davsim diff --help`");
    std::optional<double> percent;
    if (const auto text = line->text("fail-above")) percent = parse_percent(*text);

    const bool is_suite_a = is_suite_folder(line->operands[0]), is_suite_b = is_suite_folder(line->operands[1]);
    if (is_suite_a && is_suite_b) return diff_suites(line->operands[0], line->operands[1], percent);
    if (is_suite_a || is_suite_b) {
        throw BadInput(
            fmt::format("'{}' has the reports of several tests or variants, and '{}' does not; name two such folders, "
                        "or one test's folder inside it",
                        line->operands[is_suite_a ? 0 : 1], line->operands[is_suite_a ? 1 : 0]));
    }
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
