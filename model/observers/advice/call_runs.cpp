#include "model/observers/advice/call_runs.h"

#include <utility>

#include "model/base/results/frames.h"
#include "model/observers/advice/places.h"

namespace davsim::model {
namespace {

// Scalar code that does more than this between two calls has work of its own, which registers would not take over.
constexpr size_t kMostScalarAccesses = 4;
constexpr Cycles kMostScalarCycles = 500;

// Whether the calls before and after it could not be one function.
bool separates_calls(const Step& step) {
    if (const auto* access = std::get_if<ScalarAccess>(&step.action)) return access->space != isa::Space::UB;
    const auto* command = std::get_if<Command>(&step.action);
    if (command == nullptr) return false;
    if (const auto* set = std::get_if<Set>(&command->action)) return std::holds_alternative<CrossCoreSet>(*set);
    if (const auto* wait = std::get_if<Wait>(&command->action)) return std::holds_alternative<Counter>(*wait);
    return !std::holds_alternative<PipeBarrier>(command->action);
}

class RunBuilder {
public:
    void add_function(size_t step, const VectorFunction& function, const isa::Site* line) {
        if (!run_) run_ = CallRun{step, step};
        run_->last = step;
        const size_t number = std::ranges::find(run_->lines, line) - run_->lines.begin();
        // One call may open several functions, but none twice.
        const bool goes_on = !run_->calls.empty() && number == line_number_ && functions_.insert(function.site).second;
        if (!goes_on) {
            const bool goes_back = !run_->calls.empty() && number <= line_number_;
            run_->calls.push_back({{}, std::move(gap_.reads), goes_back});
            functions_ = {function.site};
        }
        if (number == run_->lines.size()) run_->lines.push_back(line);
        run_->calls.back().functions.push_back(function.program.instructions());
        line_number_ = number;
        gap_ = {};
    }

    // `line` is null unless it is a scalar access that a library makes.
    void add_other(const Step& step, const isa::Site* line) {
        if (!run_) return;
        gap_.cycles += step.scalar_cycles;
        // Some calls end by reading their own result.
        if (const auto* access = std::get_if<ScalarAccess>(&step.action); access && line != run_->lines[line_number_]) {
            ++gap_.accesses;
            if (access->kind != AccessKind::Write) gap_.reads.push_back(access->address);
        }
        if (separates_calls(step) || gap_.accesses > kMostScalarAccesses || gap_.cycles > kMostScalarCycles) end_run();
    }

    std::vector<CallRun> finish() && {
        end_run();
        return std::move(runs_);
    }

private:
    void end_run() {
        if (run_ && run_->calls.size() > 1) runs_.push_back(std::move(*run_));
        run_.reset();
        gap_ = {};
    }

    // What scalar code has done since the last function.
    struct Gap {
        std::vector<uint64_t> reads;
        size_t accesses = 0;
        Cycles cycles = 0;
    };

    std::vector<CallRun> runs_;
    std::optional<CallRun> run_;
    size_t line_number_ = 0;                // of the last call, in the run's lines
    std::set<const isa::Site*> functions_;  // of the last call
    Gap gap_;
};

}  // namespace

const isa::Site* CallRuns::calling_line(const isa::Site* site) {
    const auto [known, is_new] = lines_.try_emplace(site);
    if (is_new && is_in_library(site)) {
        const isa::Site* own = own_site(site);
        known->second = by_source_.try_emplace(source_key(own) + std::to_string(own->column), own).first->second;
    }
    return known->second;
}

std::vector<CallRun> CallRuns::in(const Steps& steps) {
    RunBuilder builder;
    for (size_t at = 0; at < steps.size(); ++at) {
        const VectorCall* call = steps[at].as<VectorCall>();
        if (const isa::Site* line = call != nullptr ? calling_line(call->function->site) : nullptr) {
            builder.add_function(at, *call->function, line);
        } else {
            const auto* access = std::get_if<ScalarAccess>(&steps[at].action);
            builder.add_other(steps[at], access != nullptr ? calling_line(access->site) : nullptr);
        }
    }
    return std::move(builder).finish();
}

LiveBlocks::LiveBlocks(std::span<const Step> steps, uint64_t ub_bytes)
    : live_(ub_bytes / isa::kBlockBytes), written_(live_.size()) {
    const auto visit = [&](const isa::Region& region, bool written) { note(region, written); };
    for (const Step& step : steps) {
        const auto* access = std::get_if<ScalarAccess>(&step.action);
        if (const isa::Operation* operation = step.operation()) {
            operation->footprint.for_each_in(isa::Space::UB, visit);
        } else if (const VectorCall* call = step.as<VectorCall>()) {
            call->function->reach.for_each_in(isa::Space::UB, visit);
        } else if (access != nullptr && access->space == isa::Space::UB && access->kind != AccessKind::Write) {
            note(access->region(), false);
        } else if (step.as<ThreadsCall>() != nullptr) {
            note({{isa::Space::UB}, 0, ub_bytes}, false);
        }
    }
}

void LiveBlocks::note(const isa::Region& region, bool written) {
    const uint64_t end = (region.address + region.extent() + isa::kBlockBytes - 1) / isa::kBlockBytes;
    if (written && end > live_.size()) return;  // it may lead anywhere, and need not write there
    for (uint64_t block = region.address / isa::kBlockBytes; block < std::min<uint64_t>(end, live_.size()); ++block) {
        if (!written_[block]) (written ? written_ : live_)[block] = true;
    }
}

bool LiveBlocks::any_in(uint64_t address, uint64_t bytes) const {
    for (uint64_t block = address / isa::kBlockBytes;
         block < live_.size() && block * isa::kBlockBytes < address + bytes; ++block) {
        if (live_[block]) return true;
    }
    return false;
}

}  // namespace davsim::model
