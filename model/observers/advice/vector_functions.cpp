// Finds what each improvement of a vector function is worth to the whole launch.
#include <set>

#include "model/observers/advice/advisers.h"

namespace davsim::model {

Proposals advise_on_vector_functions(const Subject& subject, VectorAnalyses& analyses) {
    struct Change {
        const VectorAnalysis::Improvement* example;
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
        for (const VectorAnalysis::Improvement& improvement : analysis->improvements) {
            Change& change = changes.try_emplace(improvement.kind + source_key(improvement.site), Change{&improvement})
                                 .first->second;
            change.cycles[function] = improvement.cycles;
            change.saved += calls[function] * saving(function->cycles, improvement.cycles);
        }
    }

    Proposals proposals;
    for (const auto& entry : changes) {
        const Change& change = entry.second;
        if (change.saved * 100 < subject.cycles) continue;
        const Script changed = with_each_command(subject.script, [&](Command& command) {
            auto* call = std::get_if<VectorCall>(&command.action);
            if (call == nullptr || !change.cycles.contains(call->function.get())) return;
            const Cycles saved = saving(call->function->cycles, change.cycles.at(call->function.get()));
            call->share.cycles -= std::min(saved, call->share.cycles - 1);
        });
        proposals.push_back({change.example->kind, change.example->site, change.example->message,
                             saving(subject.cycles, subject.retimer.cycles(changed))});
    }
    return proposals;
}

}  // namespace davsim::model
