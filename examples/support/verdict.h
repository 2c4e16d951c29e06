// Compares an example's results with its reference, and reports the outcome with the launch's timing.
#pragma once

#include <cmath>
#include <string>
#include <vector>

namespace example {

class Verdict {
public:
    // Each value may be off by `tolerance` times the expected one.
    template <typename T>
    void compare(const char* name, const std::vector<T>& got, const std::vector<T>& expected, double tolerance = 0) {
        for (size_t i = 0; i < expected.size(); ++i) {
            const double want = expected[i];
            const bool is_close = std::abs(got[i] - want) <= tolerance * std::abs(want);
            if (!is_close) note_mismatch(name, i, got[i], want);
        }
    }

    // Prints one line, and returns the program's exit status.
    int report(const std::string& title) const;

private:
    void note_mismatch(const char* name, size_t index, double got, double expected);

    size_t mismatches_ = 0;
    std::string first_mismatch_;
};

}  // namespace example
