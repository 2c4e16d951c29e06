#include "model/observers/launch_watch.h"

#include "model/observers/advice/advise.h"
#include "model/observers/checks/hosts/overreads.h"
#include "model/observers/checks/thread_bounds.h"

namespace davsim::model {
namespace {

// Such a failure may have stopped an observer halfway through an event.
bool is_davsims_own(const Finding& failure) {
    return failure.kind == FindingKind::InternalError || failure.kind == FindingKind::OutOfMemory;
}

}  // namespace

LaunchWatch::LaunchWatch(const Settings& settings, const GlobalMemory& gm, const Launch& launch,
                         std::span<const RegisteredCheck> checks, Options options)
    : launch_(launch), tracer_(settings, accesses_, observers_) {
    if (options.profiles) findings_.keep_times();
    if (options.checks != Checks{}) observers_.add(tracer_);
    add(std::make_unique<Overreads>(gm, findings_));
    add(std::make_unique<ThreadBounds>(CheckContext{settings, gm, launch, findings_, tracer_, options.checks}));
    for (const RegisteredCheck& each : checks) {
        if (options.checks.*each.chosen_by || options.checks.*each.also_chosen_by)
            add(each.check->watch({settings, gm, launch, findings_, tracer_, options.checks}));
    }
    observers_.add(doubts_);
    if (!options.profiles) return;
    observers_.add(profiler_.emplace(settings, gm, launch, accesses_));
    observers_.add(script_.emplace(settings, launch));
}

void LaunchWatch::add(std::unique_ptr<Observer> observer) {
    observers_.add(*others_.emplace_back(std::move(observer)));
}

LaunchReport LaunchWatch::report(LaunchResult result) {
    LaunchReport report{std::move(result)};
    if (report.findings.empty()) report.doubts = doubts_.about(report);
    if (profiler_ && std::ranges::none_of(report.findings, is_davsims_own))
        report.profile = profiler_->profile(report, findings_);
    const std::vector<Finding> found = findings_.all();
    report.findings.insert(report.findings.begin(), found.begin(), found.end());
    return report;
}

void LaunchWatch::add_advice(Simulator& simulator, LaunchReport& report, const LaunchLines& lines) {
    model::add_advice(simulator, launch_, lines, script_->script(), accesses_, report);
}

}  // namespace davsim::model
