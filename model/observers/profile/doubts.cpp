#include "model/observers/profile/doubts.h"

#include <algorithm>

#include "model/base/chip/paths.h"

namespace davsim::model {
namespace {

constexpr double kShortLaunchUs = 10;
constexpr uint64_t kSmallCopyBytes = 1024;
// Shares of the cores' time.
constexpr double kMuch = 0.25, kMost = 0.5, kNearlyAll = 0.75;

bool is_unmeasured(isa::Path path) {
    using enum isa::Path;
    return path == Sort || path == Merge || path == Transpose || path == GmToUbNd;
}

}  // namespace

void Doubts::on(const WorkStarted& work) {
    const isa::Operation* operation = work.command.operation();
    if (operation == nullptr) return;
    const Cycles held = work.slot.next_start - work.cycle;
    if (is_unmeasured(operation->work.path)) {
        unmeasured_work_ += held;
    } else if (info(operation->work.path).reaches_gm && operation->work.bytes <= kSmallCopyBytes) {
        small_copies_ += held;
    }
}

std::vector<Doubt> Doubts::about(const LaunchResult& launch) const {
    double all = 0, scalar = 0, busiest = 0;
    for (const CoreResult& core : launch.cores) {
        all += static_cast<double>(core.cycles);
        for (const PipeResult& pipe : core.pipes) {
            const auto busy = static_cast<double>(pipe.busy_cycles);
            busiest = std::max(busiest, busy);
            if (pipe.pipe == isa::Pipe::S) scalar = std::max(scalar, busy);
        }
    }
    const auto has_cores = [&](bool cube) {
        return std::ranges::any_of(launch.cores, [&](const CoreResult& core) { return core.id.is_cube == cube; });
    };
    const auto cycles = static_cast<double>(launch.cycles);

    std::vector<Doubt> doubts;
    const auto add = [&](Doubt doubt, bool applies) {
        if (applies) doubts.push_back(doubt);
    };
    add(Doubt::ShortLaunch, launch.time_us < kShortLaunchUs);
    add(Doubt::ScalarCode, scalar > kMost * cycles);
    add(Doubt::SmallCopies, static_cast<double>(small_copies_) > kMuch * all);
    add(Doubt::HandOvers, has_cores(true) && has_cores(false) && busiest < kNearlyAll * cycles);
    add(Doubt::UnmeasuredWork, static_cast<double>(unmeasured_work_) > kMuch * all);
    add(Doubt::Threads, ran_threads_);
    return doubts;
}

}  // namespace davsim::model
