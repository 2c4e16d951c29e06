// Writes through std::cout, so that a closed pipe does not throw and cost the JUnit file.
#include "tools/test/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <sstream>

#include "tools/support/text.h"

namespace davsim::suite {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

// Such as ": 2 warnings, compares nothing". Empty if there are none.
std::string describe_caveats(const Caveats& caveats) {
    const auto counted = [](uint64_t count, const char* noun) {
        return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
    };
    std::vector<std::string> parts;
    if (caveats.warnings > 0) parts.push_back(counted(caveats.warnings, "warning"));
    if (caveats.checks_off > 0)
        parts.push_back(caveats.all_checks_off ? "checks are off" : counted(caveats.checks_off, "check") + " off");
    if (caveats.compares_nothing) parts.emplace_back("compares nothing");
    return parts.empty() ? "" : fmt::format(": {}", fmt::join(parts, ", "));
}

// Such as "; 2 with warnings, 1 with checks off".
std::string count_caveats(const std::vector<Caveats>& all) {
    std::vector<std::string> parts;
    const auto add = [&](const char* words, const auto& holds) {
        if (const auto count = std::ranges::count_if(all, holds)) parts.push_back(fmt::format("{} {}", count, words));
    };
    add("with warnings", [](const Caveats& caveats) { return caveats.warnings > 0; });
    add("with checks off", [](const Caveats& caveats) { return caveats.checks_off > 0; });
    add("compared nothing", [](const Caveats& caveats) { return caveats.compares_nothing; });
    return parts.empty() ? "" : fmt::format("; of the passes, {}", fmt::join(parts, ", "));
}

std::string headline(const Outcome& outcome) {
    if (outcome.kind == Outcome::Kind::Passed)
        return "pass " + support::printable_line(outcome.name) + describe_caveats(outcome.caveats);
    return support::printable_line(fmt::format("FAIL {}: {}", outcome.name, outcome.reason));
}

std::string indented(const std::string& output) {
    std::istringstream lines(support::printable(output));
    std::string text;
    for (std::string line; std::getline(lines, line);) text += "    " + line + '\n';
    return text;
}

}  // namespace

Progress::Progress(size_t total) : total_(total), is_terminal_(isatty(STDOUT_FILENO) != 0) { show(""); }

void Progress::add(const Outcome& outcome) {
    const bool passed = outcome.kind == Outcome::Kind::Passed;
    ++done_;
    failed_ += passed ? 0 : 1;
    if (passed && is_terminal_ && describe_caveats(outcome.caveats).empty()) return show("");
    show(fmt::format("[{}/{}] {} ({}{:.2f} s)\n{}", done_, total_, headline(outcome),
                     outcome.cycles ? fmt::format("{} cycles, ", *outcome.cycles) : "", outcome.seconds,
                     passed && outcome.caveats.warnings == 0 ? "" : indented(outcome.output)));
}

void Progress::close() const {
    if (is_terminal_) std::cout << kEraseLine << std::flush;
}

void Progress::show(std::string text) const {
    if (is_terminal_) text = fmt::format("{}{}{} of {} done, {} failed", kEraseLine, text, done_, total_, failed_);
    std::cout << text << std::flush;
}

bool print_summary(const std::vector<ShardResults>& shards) {
    std::vector<Caveats> passed;
    std::string warned, failures;
    size_t failed = 0, not_run = 0;
    for (const ShardResults& results : shards) {
        for (const Outcome& outcome : results.outcomes) {
            if (outcome.kind == Outcome::Kind::Passed) {
                passed.push_back(outcome.caveats);
                if (outcome.caveats.warnings > 0) warned += headline(outcome) + '\n';
            } else if (outcome.reason == kUnfinished) {
                ++not_run;
            } else {
                ++failed;
                failures += headline(outcome) + '\n';
            }
        }
    }
    if (!warned.empty() || !failures.empty()) std::cout << '\n' << warned << failures;
    std::cout << fmt::format("davsim: {} passed, {} failed", passed.size(), failed);
    if (not_run > 0) std::cout << fmt::format(", {} unfinished", not_run);
    if (const ShardResults& first = shards.front(); shards.size() < first.shard.count)
        std::cout << fmt::format(" (shard {}/{} of {} tests)", first.shard.index, first.shard.count, first.suite_size);
    std::cout << count_caveats(passed) << '\n' << std::flush;
    return failed + not_run == 0;
}

}  // namespace davsim::suite
