// What became of a sweep's variants, for the terminal and as CSV.
#pragma once

#include "tools/test/suite.h"

namespace davsim::sweep {

struct Entry {
    size_t variant;
    suite::Outcome outcome;  // its name is the variant's
    double time_us = 0;

    bool is_correct() const { return outcome.kind == suite::Outcome::Kind::Passed; }
};

// Takes the time, and a more exact reason for a failure, from the text of the variant's report.json.
void add_details(const std::string& report, Entry& entry);

// The correct ones first, by cycles. Ties and the others stay in order.
void rank(std::vector<Entry>& entries);

// Both take ranked entries.
std::string describe_ranking(const std::vector<Entry>& entries);
std::string csv_of(const std::vector<Entry>& entries);

}  // namespace davsim::sweep
