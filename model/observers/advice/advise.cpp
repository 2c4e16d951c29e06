#include "model/observers/advice/advise.h"

#include "model/observers/advice/advisers.h"
#include "model/observers/advice/places.h"

namespace davsim::model {
namespace {

VectorFunctionLimits limits_of(const VectorAnalysis& analysis, const VectorFunction& function) {
    VectorFunctionLimits limits{analysis.limit,
                                function.cycles,
                                analysis.conflict_cycles,
                                analysis.live_vectors,
                                analysis.live_predicates,
                                analysis.spills,
                                {}};
    for (const VectorAnalysis::Line& line : analysis.lines) {
        limits.lines.push_back({frames_of(line.site), line.name, line.count, line.cycles, line.conflict_cycles});
    }
    return limits;
}

Proposals proposals_for(const Script& script, const LaunchReport& report, Retimer& retimer, VectorAnalyses& analyses) {
    const SyncScript points(script, retimer.resident_blocks());
    const CriticalPath path(*report.profile);
    Baseline given(script, report.cycles, retimer), flagged(points.unchanged(), report.cycles, retimer);
    const Subject subject{script, path, retimer, given, flagged};
    Proposals all;
    const auto add = [&](const Proposals& some) { all.insert(all.end(), some.begin(), some.end()); };
    add(advise_on_cores(subject));
    add(advise_on_vector_functions(subject, analyses));
    add(advise_on_copies(subject));
    add(advise_on_tensor_calls(subject));
    add(advise_on_prefetching(subject));
    // It needs the most runs, so it is the one to go short.
    add(advise_on_synchronisation(subject, points));
    return all;
}

// A helper's line does not say which of its callers is meant, so such advice goes to the caller.
void point_at_callers(Proposals& proposals, const Script& script) {
    Callers callers(script);
    for (const Proposal& proposal : proposals) callers.add(proposal.site);
    for (Proposal& proposal : proposals) {
        if (proposal.site == nullptr || proposal.whom == Proposal::For::AllCallers) continue;
        const isa::Site* caller = callers.telling_frame(proposal.site);
        if (caller == own_site(proposal.site)) continue;
        proposal.message +=
            fmt::format(" It is in a helper, at {}, and only this call is meant.", name_of_line(proposal.site, caller));
        proposal.site = caller;
    }
}

// The best first. Parts of one library call may give the same words, which are said once.
void rank(Proposals& proposals) {
    std::ranges::sort(proposals, std::greater(),
                      [](const Proposal& each) { return std::tuple(each.saved, each.message, source_key(each.site)); });
    std::set<std::string> said;
    std::erase_if(proposals,
                  [&](const Proposal& each) { return !said.insert(line_key(each.site) + each.message).second; });
}

}  // namespace

void add_advice(Simulator& simulator, const Launch& launch, const LaunchLines& lines,
                const std::optional<Script>& script, KnownAccesses& accesses, LaunchReport& report) {
    const Settings& settings = simulator.settings();
    Profile& profile = *report.profile;
    VectorAnalyses analyses(settings.vector);
    for (size_t index = 0; index < report.vector_functions.size(); ++index) {
        const VectorFunction& longest = *report.vector_functions[index].longest_call;
        if (const VectorAnalysis* analysis = analyses.of(longest))
            profile.vector_limits.emplace(index, limits_of(*analysis, longest));
    }

    if (std::ranges::count(report.findings, Severity::Error, &Finding::severity) > 0) {
        profile.left_out.emplace_back("There is no advice for a kernel with errors.");
        return;
    }
    if (!script) {
        profile.left_out.push_back(fmt::format(
            "There is no advice, since the launch issues more than {} instructions. Try a smaller shape, or raise "
            "limits.advice_instructions.",
            settings.limits.advice_instructions));
        return;
    }

    Retimer retimer(simulator, launch, report.outset, accesses);
    Proposals proposals = proposals_for(*script, report, retimer, analyses);
    point_at_callers(proposals, *script);
    rank(proposals);
    for (const Proposal& proposal : proposals) {
        if (!is_worthwhile(proposal.saved, report.cycles) || proposal.saved >= report.cycles) continue;
        profile.advice.push_back({proposal.kind, proposal.site == nullptr && lines ? lines() : frames_of(proposal.site),
                                  proposal.message, report.cycles - proposal.saved});
    }
    if (retimer.ran_out()) {
        profile.left_out.emplace_back(
            "Some changes were not tried, since the launch is long; raise limits.advice_instructions.");
    }
}

}  // namespace davsim::model
