// Finds what a launch would gain if a run of a library's tensor calls were one register function.
#include <fmt/format.h>

#include "model/observers/advice/advisers.h"
#include "model/observers/advice/call_runs.h"
#include "model/observers/advice/places.h"

namespace davsim::model {
namespace {

using isa::Pipe;

// So that a report does not depend on the host's speed.
constexpr uint64_t kMostInstructions = 500'000;
// What a run leaves for later is mostly read within a few tiles.
constexpr size_t kMostStepsAhead = 4096;

// Rewrites and times runs, once for each shape that one takes.
class Rewriter {
public:
    explicit Rewriter(const Settings& settings) : settings_(settings) {}

    // Null once the budget is spent.
    const RegisterFunction* of(const CallRun& run, const Steps& steps) {
        Shape shape;
        uint64_t instructions = 0;
        for (size_t at = run.first; at <= run.last; ++at) {
            const VectorCall* call = steps[at].as<VectorCall>();
            if (call == nullptr) continue;
            shape.emplace_back(call->function->site, call->function->instructions, call->function->cycles);
            instructions += call->function->instructions;
        }
        if (const auto known = known_.find(shape); known != known_.end()) return &known->second;
        if (instructions_ + instructions > kMostInstructions) return nullptr;
        instructions_ += instructions;

        const std::span later = std::span(steps).subspan(run.last + 1);
        const LiveBlocks live(later.first(std::min(later.size(), kMostStepsAhead)),
                              settings_.memory_bytes.at(isa::Space::UB));
        const auto is_read_later = [&](uint64_t address, uint64_t bytes) { return live.any_in(address, bytes); };
        return &(known_[shape] = as_register_function(run.calls, is_read_later, settings_.vector));
    }

private:
    // Runs that agree in these differ in little but addresses and scalars.
    using Shape = std::vector<std::tuple<const isa::Site*, uint64_t, Cycles>>;

    const Settings& settings_;
    std::map<Shape, RegisterFunction> known_;
    uint64_t instructions_ = 0;
};

// The steps that take the place of a run's: its waits for other pipes, one function, and then its sets.
Steps replacement_for(std::span<const Step> run, Cycles cycles) {
    std::map<Flag, int> unmatched;
    for (const Step& step : run) {
        if (const Flag* flag = step.flag()) unmatched[*flag] += step.pipe == flag->from ? 1 : -1;
    }
    Steps before, after;
    for (const Step& step : run) {
        const Flag* flag = step.flag();
        if (flag == nullptr) continue;
        const bool is_round_trip =
            (flag->from == Pipe::V && flag->to == Pipe::S) || (flag->from == Pipe::S && flag->to == Pipe::V);
        if (is_round_trip && unmatched[*flag] == 0) continue;
        (flag->from == Pipe::V ? after : before).push_back(step);
    }
    std::get<VectorCall>(std::get<Command>(before.emplace_back(run.front()).action).action).share.cycles = cycles;
    before.insert(before.end(), after.begin(), after.end());
    return before;
}

// The runs that start at one line, whoever calls it.
struct Change {
    struct Instance {
        size_t block, role, first, last;
        Cycles cycles;
    };

    std::vector<Instance> instances;  // in the script's order
    Cycles most_saved = 0;            // of V's and S's time, by the run that the message is about
    Cycles saved = 0;                 // by all
    const isa::Site* site = nullptr;
    std::string message;
};

Script changed_by(const Change& change, const Script& given) {
    Script script = given;
    for (auto next = change.instances.begin(); next != change.instances.end();) {
        const size_t block = next->block, role = next->role;
        const Steps& steps = given.blocks[block][role];
        Steps& changed = script.blocks[block][role] = {};
        auto rest = steps.begin();
        for (; next != change.instances.end() && next->block == block && next->role == role; ++next) {
            const std::span run(steps.begin() + next->first, steps.begin() + next->last + 1);
            const Steps replacement = replacement_for(run, next->cycles);
            changed.insert(changed.end(), rest, steps.begin() + next->first);
            changed.insert(changed.end(), replacement.begin(), replacement.end());
            rest = steps.begin() + next->last + 1;
        }
        changed.insert(changed.end(), rest, steps.end());
    }
    return script;
}

std::string message_for(const CallRun& run, Cycles vector_cycles, const RegisterFunction& rewritten) {
    const bool repeats = std::ranges::any_of(run.calls, &TensorCall::starts_iteration);
    const bool reads =
        std::ranges::any_of(run.calls, [](const TensorCall& call) { return !call.scalar_reads.empty(); });
    std::string text = fmt::format(
        "{} tensor calls in a row, {}, take {} cycles of V{}. Write them{} as one register function", run.calls.size(),
        line_key(run.lines.back()) != line_key(run.lines.front())
            ? "from here to " + name_of_line(run.lines.back(), run.lines.front())
            : "from this line",
        vector_cycles, reads ? ", and pass values through the scalar unit" : "",
        repeats ? " and the loop around them" : "");
    if (rewritten.loops > 1) text += fmt::format(" with {} loops over the elements", rewritten.loops);
    text += fmt::format(", which keeps values in registers and takes about {}.", rewritten.cycles);
    if (rewritten.computes_again) text += " Let a later loop compute a cheap value again, and not load it.";
    if (rewritten.has_barriers) text += " A loop that reads another's stores needs a barrier before it.";
    return text;
}

}  // namespace

Proposals advise_on_tensor_calls(const Subject& subject) {
    const Script& flagged = subject.flagged.script();
    CallRuns runs;
    Rewriter rewriter(subject.retimer.settings());
    std::map<const isa::Site*, std::string> keys;
    std::map<std::string, Change> changes;
    for (size_t block = 0; block < flagged.blocks.size(); ++block) {
        for (size_t role = 0; role < kCoresPerCluster; ++role) {
            const Steps& steps = flagged.blocks[block][role];
            for (const CallRun& run : runs.in(steps)) {
                const RegisterFunction* rewritten = rewriter.of(run, steps);
                if (rewritten == nullptr) continue;
                Cycles vector_cycles = 0, scalar_cycles = 0;
                for (size_t at = run.first; at <= run.last; ++at) {
                    if (const VectorCall* call = steps[at].as<VectorCall>()) vector_cycles += call->share.cycles;
                    if (at > run.first) scalar_cycles += steps[at].scalar_cycles;
                }
                const auto [key, is_new] = keys.try_emplace(run.lines.front());
                if (is_new) key->second = line_key(run.lines.front());
                Change& change = changes[key->second];
                change.instances.push_back({block, role, run.first, run.last, rewritten->cycles});
                const Cycles saved = saving(vector_cycles + scalar_cycles, rewritten->cycles);
                change.saved += saved;
                if (saved <= change.most_saved) continue;
                change.most_saved = saved;
                change.site = run.lines.front();
                change.message = message_for(run, vector_cycles, *rewritten);
            }
        }
    }

    Proposals proposals;
    for (const auto& [line, change] : changes) {
        if (!subject.flagged.is_worthwhile(change.saved)) continue;
        proposals.push_back({"tensor-calls", change.site, change.message,
                             subject.flagged.saved_by(changed_by(change, flagged)), Proposal::For::AllCallers});
    }
    return proposals;
}

}  // namespace davsim::model
