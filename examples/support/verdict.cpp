// Prints an example's verdict with the timing that davsim gives for the last launch.
#include "verdict.h"

#include <davsim/query.h>

#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace example {

void Verdict::note_mismatch(const char* name, size_t index, double got, double expected) {
    if (mismatches_++ > 0) return;
    std::ostringstream text;
    text << std::setprecision(9) << name << '[' << index << "] is " << got << ", not " << expected;
    first_mismatch_ = text.str();
}

int Verdict::report(const std::string& title) const {
    std::cout << (mismatches_ == 0 ? "PASS " : "FAIL ") << title << ": " << davsim_last_cycles() << " cycles, "
              << std::fixed << std::setprecision(2) << davsim_last_time_us() << " us; busy";
    for (const char* pipe : {"S", "MTE2", "MTE1", "M", "FIX", "V", "MTE3"}) {
        if (const uint64_t busy = davsim_last_busy_cycles(pipe); busy > 0) std::cout << ' ' << pipe << '=' << busy;
    }
    if (mismatches_ > 0) std::cout << "; " << mismatches_ << " wrong, first " << first_mismatch_;
    std::cout << '\n';
    return mismatches_ == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace example
