// What `davsim test` prints: a line for each test in a log, and on a terminal a counter and all but clean passes.
#pragma once

#include "tools/test/suite.h"

namespace davsim::suite {

class Progress {
public:
    explicit Progress(size_t total);

    void add(const Outcome& outcome);
    // Removes the counter.
    void close() const;

private:
    void show(std::string text) const;

    size_t total_;
    size_t done_ = 0;
    size_t failed_ = 0;
    bool is_terminal_;
};

// Lists the tests that warned or failed, and ends with the counts. Returns whether all passed.
bool print_summary(const std::vector<ShardResults>& shards);

}  // namespace davsim::suite
