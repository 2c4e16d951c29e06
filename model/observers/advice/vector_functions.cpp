// Finds what each improvement of a vector function is worth to the whole launch.
#include <set>

#include "model/observers/advice/advisers.h"
#include "model/observers/advice/places.h"

namespace davsim::model {
namespace {

using Improvement = VectorAnalysis::Improvement;

// A buffer's layout is each caller's own. Any other improvement is to the function's code, which all callers share.
bool changes_code(const Improvement& improvement) { return improvement.kind != "bank-conflict"; }

// Padding goes where the buffer is made, if that is known.
const isa::Site* place_of(const Improvement& improvement, const Script& script) {
    const auto starts_there = [&](const NamedBuffers& each) {
        const uint64_t count = std::max<uint64_t>(1, each.sizes.queue_buffers);
        const uint64_t offset = *improvement.padded_address - each.sizes.address;
        return !each.on_cube && offset < count * each.sizes.bytes && offset % each.sizes.bytes == 0;
    };
    if (!improvement.padded_address) return improvement.site;
    const auto buffers = std::ranges::find_if(script.buffers, starts_there);
    return buffers != script.buffers.end() ? buffers->site : improvement.site;
}

}  // namespace

Proposals advise_on_vector_functions(const Subject& subject, VectorAnalyses& analyses) {
    struct Change {
        const Improvement* example;
        std::map<const VectorFunction*, Cycles> cycles = {};
        Cycles saved = 0;  // in V, by all calls
    };
    std::map<const VectorFunction*, uint64_t> calls;
    std::vector<const VectorFunction*> functions;
    // A function is analysed as it stands, which says little about a loop that it shares with others.
    std::set<const VectorFunction*> in_fused_loops;
    const VectorFunction* previous = nullptr;
    for_each_command(subject.script, [&](const Command& command) {
        const auto* call = std::get_if<VectorCall>(&command.action);
        if (call == nullptr) return;
        const VectorFunction* function = call->function.get();
        if (calls[function]++ == 0) functions.push_back(function);
        if (call->share.fusion == Fusion::Loops) in_fused_loops.insert({previous, function});
        previous = function;
    });
    std::erase_if(functions, [&](const VectorFunction* function) { return in_fused_loops.contains(function); });

    std::map<std::string, Change> changes;  // by kind and place
    for (const VectorFunction* function : functions) {
        const VectorAnalysis* analysis = analyses.of(*function);
        if (analysis == nullptr) continue;
        for (const Improvement& improvement : analysis->improvements) {
            const isa::Site* site = improvement.site;
            const bool is_library_loop = improvement.kind == "dependency-chain" && is_in_library(site);
            if (changes_code(improvement) && (is_in_library(function->site) || is_library_loop)) continue;
            const std::string place = changes_code(improvement) ? line_key(site) : source_key(site);
            Change& change = changes.try_emplace(improvement.kind + place, Change{&improvement}).first->second;
            change.cycles[function] = improvement.cycles;
            change.saved += calls[function] * saving(function->cycles, improvement.cycles);
        }
    }

    Proposals proposals;
    for (const auto& entry : changes) {
        const Change& change = entry.second;
        if (!subject.given.is_worthwhile(change.saved)) continue;
        CriticalPath::Sites sites;
        double largest_share = 0;  // that a call saves of its cycles
        const Script changed = with_each_command(subject.script, [&](Command& command) {
            auto* call = std::get_if<VectorCall>(&command.action);
            if (call == nullptr || !change.cycles.contains(call->function.get())) return;
            const Cycles saved = std::min(saving(call->function->cycles, change.cycles.at(call->function.get())),
                                          call->share.cycles - 1);
            sites.insert(command.site);
            largest_share =
                std::max(largest_share, static_cast<double>(saved) / std::max<Cycles>(1, call->share.cycles));
            call->share.cycles -= saved;
        });
        const Cycles critical = subject.path.of(Cause::Work, sites) + subject.path.of(Cause::Latency, sites);
        const bool may_gain = subject.given.may_be_worthwhile(static_cast<Cycles>(largest_share * critical));
        proposals.push_back({change.example->kind, place_of(*change.example, subject.script), change.example->message,
                             may_gain ? subject.given.saved_by(changed) : 0,
                             changes_code(*change.example) ? Proposal::For::AllCallers : Proposal::For::ThisCaller});
    }
    return proposals;
}

}  // namespace davsim::model
