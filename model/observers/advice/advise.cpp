#include "model/observers/advice/advise.h"

#include "model/observers/advice/advisers.h"

namespace davsim::model {
namespace {

constexpr Cycles kLeastPercent = 1;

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

Proposals proposals_for(const Script& script, Retimer& retimer, VectorAnalyses& analyses) {
    const std::optional<Cycles> cycles = retimer.cycles(script);
    if (!cycles) return {};
    const Subject subject{script, *cycles, retimer};
    // The last needs the most runs, so it is the one to go short.
    Proposals all;
    for (const Proposals& some : {advise_on_cores(subject), advise_on_vector_functions(subject, analyses),
                                  advise_on_copies(subject), advise_on_synchronisation(subject)}) {
        all.insert(all.end(), some.begin(), some.end());
    }
    return all;
}

}  // namespace

void add_advice(Simulator& simulator, const Launch& launch, const LaunchLines& /*lines*/,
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
    for (Proposal& proposal : proposals_for(*script, retimer, analyses)) {
        if (proposal.saved * 100 < kLeastPercent * report.cycles || proposal.saved >= report.cycles) continue;
        const Advice advice{proposal.kind, frames_of(proposal.site), proposal.message, report.cycles - proposal.saved};
        profile.advice.insert(std::ranges::upper_bound(profile.advice, advice.cycles, {}, &Advice::cycles), advice);
    }
    if (retimer.ran_out()) {
        profile.left_out.emplace_back(
            "Some changes were not tried, since the launch is long; raise limits.advice_instructions.");
    }
}

}  // namespace davsim::model
