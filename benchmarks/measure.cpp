#include "benchmarks/measure.h"

#include <davsim/query.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>
#include <cmath>

namespace benchmark {
namespace {

// Of five runs, or as many as start within two seconds.
double best_seconds(const std::function<void()>& job) {
    double best = INFINITY, total = 0;
    for (int run = 0; run < 5 && total < 2; ++run) {
        const auto start = std::chrono::steady_clock::now();
        job();
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        best = std::min(best, seconds);
        total += seconds;
    }
    return best;
}

}  // namespace

void Measurement::simulate(const std::function<void()>& launch) {
    simulated_seconds_ = best_seconds([&] {
        launch();
        example::check(aclrtSynchronizeDevice(), "aclrtSynchronizeDevice");
    });
    size_t free = 0, all = 0;
    example::check(aclrtGetMemInfo(ACL_HBM_MEM, &free, &all), "aclrtGetMemInfo");
    gm_bytes_ = all - free;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    peak_bytes_ = usage.ru_maxrss * 1024;
}

void Measurement::run_natively(const std::function<void()>& loop) { native_seconds_ = best_seconds(loop); }

int Measurement::report() const {
    if (differs_) {
        fmt::print("the simulated result differs from the native one\n");
        return EXIT_FAILURE;
    }
    const auto millions_a_second = [&](double count) { return count / simulated_seconds_ / 1e6; };
    fmt::print("{:9.3f} {:9.3f} {:7.2f} {:10.2f} {:10.2f} {:7} {:7}\n", simulated_seconds_, native_seconds_,
               simulated_seconds_ / native_seconds_, millions_a_second(davsim_last_cycles()),
               millions_a_second(davsim_last_instructions()), gm_bytes_ / 1'000'000, peak_bytes_ / 1'000'000);
    return EXIT_SUCCESS;
}

}  // namespace benchmark
