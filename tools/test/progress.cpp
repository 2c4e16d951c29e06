// Writes through std::cout, so that a closed pipe does not throw and cost the JUnit file.
#include "tools/test/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>
#include <sstream>

#include "tools/support/text.h"

namespace davsim::suite {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

std::string headline(const Outcome& outcome) {
    if (outcome.kind == Outcome::Kind::Passed) return "pass " + support::printable_line(outcome.name);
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
    if (passed && is_terminal_) return show("");
    show(fmt::format("[{}/{}] {} ({}{:.2f} s)\n{}", done_, total_, headline(outcome),
                     outcome.cycles ? fmt::format("{} cycles, ", *outcome.cycles) : "", outcome.seconds,
                     passed ? "" : indented(outcome.output)));
}

void Progress::close() const {
    if (is_terminal_) std::cout << kEraseLine << std::flush;
}

void Progress::show(std::string text) const {
    if (is_terminal_) text = fmt::format("{}{}{} of {} done, {} failed", kEraseLine, text, done_, total_, failed_);
    std::cout << text << std::flush;
}

bool print_summary(const std::vector<ShardResults>& shards) {
    size_t passed = 0, failed = 0, not_run = 0;
    for (const ShardResults& results : shards) {
        for (const Outcome& outcome : results.outcomes) {
            if (outcome.kind == Outcome::Kind::Passed) {
                ++passed;
            } else if (outcome.reason == kUnfinished) {
                ++not_run;
            } else {
                std::cout << (failed++ == 0 ? "\n" : "") << headline(outcome) << '\n';
            }
        }
    }
    std::cout << fmt::format("davsim: {} passed, {} failed", passed, failed);
    if (not_run > 0) std::cout << fmt::format(", {} unfinished", not_run);
    if (const ShardResults& first = shards.front(); shards.size() < first.shard.count)
        std::cout << fmt::format(" (shard {}/{} of {} tests)", first.shard.index, first.shard.count, first.suite_size);
    std::cout << '\n' << std::flush;
    return failed + not_run == 0;
}

}  // namespace davsim::suite
