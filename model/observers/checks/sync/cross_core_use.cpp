#include "model/observers/checks/sync/cross_core_use.h"

#include <utility>

namespace davsim::model {
namespace {

// The manual bars mode 4 from kernels with one vector core only for CrossCoreSetFlag, and the vendor's Matmul, which a
// user cannot change, calls it there.
bool is_users_cross_core_set_flag(const isa::Site* site) {
    for (; site != nullptr && site->caller != nullptr; site = site->caller) {
        if (std::string_view(site->function).find("CrossCoreSetFlag") != std::string_view::npos)
            return std::string_view(site->caller->file).find("/adv_api/") == std::string_view::npos;
    }
    return false;
}

}  // namespace

void CrossCoreUseCheck::on(const SyncDecoded& event) {
    const auto* set = std::get_if<CrossCoreSet>(std::get_if<Set>(&event.action));
    if (set == nullptr) return;
    check_kernel_type(event, *set);
    if (event.pipe.pipe != isa::Pipe::S || set->mode == CrossCoreMode::OnePeer) return;
    findings_.add({"cross-core set on S", event.site}, 1, [&] {
        return Finding{FindingKind::FlagMisuse,
                       Severity::Warning,
                       name_of(*set) +
                           " is set on PIPE_S, which the manual allows only in mode 4; set it on the pipe whose work "
                           "it announces",
                       1,
                       {finding_site(event.pipe, event.site)}};
    });
}

void CrossCoreUseCheck::check_kernel_type(const SyncDecoded& event, CrossCoreSet set) {
    const auto report = [&](Severity severity, std::string_view why) {
        findings_.add({"mode of another kernel type", event.site}, 1, [&] {
            std::vector<FindingSite> sites = {finding_site(event.pipe, event.site)};
            if (launch_.definition != nullptr)
                sites.push_back(finding_site(event.pipe, launch_.definition, "the kernel"));
            return Finding{FindingKind::FlagMisuse, severity,
                           fmt::format("{} is set in a kernel {}", name_of(set), why), 1, std::move(sites)};
        });
    };
    const bool on_cube = event.pipe.core.is_cube;
    const bool has_both = launch_.uses_cubes() && launch_.vectors_per_block > 0;
    if (set.mode >= CrossCoreMode::CubeAndVectors && !has_both) {
        report(Severity::Error, on_cube ? "that has no vector core to hear it; declare it __mix__(1, 2)"
                                        : "that has no cube core to hear it; declare it __mix__(1, 2)");
    } else if (launch_.unmixed) {
        report(Severity::Warning,
               on_cube ? "for which, by the manual, a card passes no flags between cores; declare it __mix__(1, 0)"
                       : "for which, by the manual, a card passes no flags between cores; declare it __mix__(0, 1)");
    } else if (set.mode == CrossCoreMode::OnePeer && launch_.vectors_per_block == 1 &&
               is_users_cross_core_set_flag(event.site)) {
        report(Severity::Warning, "with one vector core to a block, where the manual does not allow it; use mode 2");
    }
}

void CrossCoreUseCheck::on(const SetStarted& event) {
    const auto* set = std::get_if<CrossCoreSet>(&std::get<Set>(event.command.action));
    if (set == nullptr || set->mode == CrossCoreMode::OnePeer) return;
    const PipeId from = event.signal.from;
    check_other_modes(from.core, *set, event.signal);
    Open& open = cores_[from.core.index()][set->id][static_cast<size_t>(set->mode)];
    open = {open.count + 1, from.pipe, event.signal.site};
    sent_[event.signal] = {set->mode, true};
}

// A set of mode 0 or 1 is done with when its own core has waited, and one of mode 2 when the other side has.
void CrossCoreUseCheck::on(const WaitPassed& event) {
    const auto* counter = std::get_if<Counter>(&std::get<Wait>(event.command.action));
    if (counter == nullptr || counter->intra_block) return;
    const CrossCoreMode mode = sent_[*event.signals.front()].mode;
    if (mode == CrossCoreMode::CubeAndVectors)
        check_other_modes(event.pipe.core, {mode, counter->id}, *event.signals.front());
    for (const SignalHandle& signal : event.signals) {
        const CoreId sender = signal->from.core;
        const bool ends_it = sender == event.pipe.core || mode == CrossCoreMode::CubeAndVectors;
        if (ends_it && std::exchange(sent_[*signal].open, false))
            --cores_[sender.index()][counter->id][static_cast<size_t>(mode)].count;
    }
}

void CrossCoreUseCheck::check_other_modes(CoreId core, CrossCoreSet set, const Signal& signal) {
    const OpenByMode& modes = cores_[core.index()][set.id];
    for (size_t mode = 0; mode < modes.size(); ++mode) {
        const Open& open = modes[mode];
        if (open.count == 0 || mode == static_cast<size_t>(set.mode)) continue;
        findings_.add({"one id in two modes", open.site, signal.site}, 1, [&] {
            return Finding{
                FindingKind::FlagMisuse,
                Severity::Error,
                fmt::format("{} {} {} while its set of the same id in mode {} has not been waited for; the modes share "
                            "one counter, so a wait may take the wrong count; use another id",
                            name_of(set), signal.from.core == core ? "is set by" : "ends a wait of", core.name(), mode),
                1,
                {finding_site({core, open.pipe}, open.site, fmt::format("sets it in mode {}", mode)),
                 finding_site(signal.from, signal.site,
                              fmt::format("sets it in mode {}", static_cast<int>(set.mode)))}};
        });
    }
}

}  // namespace davsim::model
