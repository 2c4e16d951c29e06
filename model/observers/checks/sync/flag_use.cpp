#include "model/observers/checks/sync/flag_use.h"

#include <utility>

namespace davsim::model {
namespace {

Finding misuse(Severity severity, std::string message, std::vector<FindingSite> sites) {
    return {FindingKind::FlagMisuse, severity, std::move(message), 1, std::move(sites)};
}

}  // namespace

void FlagUseCheck::on(const SyncDecoded& event) {
    const Flag* flag = std::visit([](const auto& action) { return std::get_if<Flag>(&action); }, event.action);
    if (flag == nullptr) return;
    std::holds_alternative<Set>(event.action) ? set(event.pipe.core, event.site, *flag)
                                              : wait(event.pipe.core, event.site, *flag);
}

void FlagUseCheck::set(CoreId core, const isa::Site* site, Flag flag) {
    State& state = cores_[core.index()][flag];
    if (state.lead++ > 0) {
        findings_.add({"set twice", state.last_set, site}, 1, [&] {
            return misuse(
                Severity::Error,
                name_of(flag) +
                    " is set again with no wait since it was last set; a flag is one bit, so a set may be lost "
                    "and a wait may hang; wait for it first, or use another id",
                {finding_site({core, flag.from}, state.last_set, "the first set"),
                 finding_site({core, flag.from}, site, "the second set")});
        });
    }
    state.last_set = site;
}

void FlagUseCheck::wait(CoreId core, const isa::Site* site, Flag flag) {
    --cores_[core.index()][flag].lead;
    if (flag.from != flag.to) return;
    findings_.add({"waits on itself", site}, 1, [&] {
        const bool in_order = flag.to == isa::Pipe::S || flag.to == isa::Pipe::V;
        return misuse(
            Severity::Error,
            fmt::format("{0} waits for a flag from itself, which is known to hang a card; {1}", name_of(flag.to),
                        in_order ? "that pipe keeps its own order, so remove the pair"
                                 : fmt::format("use pipe_barrier(PIPE_{})", name_of(flag.to))),
            {finding_site({core, flag.to}, site)});
    });
}

void FlagUseCheck::on(const BlockEnded& event) {
    const CoreId core = event.core;
    for (const auto& entry : std::exchange(cores_[core.index()], {})) {
        const auto& [flag, state] = entry;
        if (state.lead <= 0) continue;
        findings_.add({"left set", state.last_set}, 1, [&] {
            return misuse(Severity::Warning,
                          name_of(flag) +
                              " is still set when the block ends, and may end a wait of the next kernel too "
                              "early; wait for it before returning",
                          {finding_site({core, flag.from}, state.last_set, "the last set")});
        });
    }
}

void FlagUseCheck::on(const CountLeft& event) {
    const Signal& set = *event.signals.front();
    if (library_.keeps_own_state(set.site)) return;
    if (++counts_left_[{event.core.index(), event.counter}] > most_counts_) {
        findings_.add({"counter overrun", set.site}, 1, [&] {
            return misuse(Severity::Error,
                          fmt::format("{} is set more than {} times on {}, which is all that its counter holds, and "
                                      "that core never waits for it",
                                      name_of(event.counter), most_counts_, event.core.name()),
                          {finding_site(set.from, set.site, "the set")});
        });
        return;
    }
    findings_.add({"count left", set.site}, 1, [&] {
        return misuse(Severity::Warning,
                      fmt::format("{} has a count left on {} when the launch ends, which may end a wait of the next "
                                  "kernel too early; wait for it before returning",
                                  name_of(event.counter), event.core.name()),
                      {finding_site(set.from, set.site, "the set")});
    });
}

}  // namespace davsim::model
