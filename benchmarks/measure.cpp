#include "benchmarks/measure.h"

#include <davsim/query.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>

namespace benchmark {
namespace {

// Of at least so many runs, and of as many more as start within two seconds.
double median_seconds(size_t least_runs, const std::function<void()>& job) {
    using Clock = std::chrono::steady_clock;
    std::vector<double> runs;
    for (const auto end = Clock::now() + std::chrono::seconds(2); runs.size() < least_runs || Clock::now() < end;) {
        const auto start = Clock::now();
        job();
        runs.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
    std::ranges::sort(runs);
    return runs[runs.size() / 2];
}

}  // namespace

void Measurement::simulate(const std::function<void()>& launch) {
    // The first run also maps the output's pages.
    simulated_seconds_ = median_seconds(3, [&] {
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

void Measurement::run_natively(const std::function<void()>& loop) { native_seconds_ = median_seconds(1, loop); }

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
