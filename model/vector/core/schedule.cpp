// Runs the stages of the vector unit cycle by cycle, and skips the cycles in which nothing can happen.
#include "model/vector/core/schedule.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "isa/base/fault.h"
#include "model/vector/compiler/compiled_function.h"
#include "model/vector/core/calendar.h"
#include "model/vector/core/dataflow.h"
#include "model/vector/core/execution_units.h"
#include "model/vector/core/loop_pacer.h"
#include "model/vector/core/memory_ports.h"
#include "model/vector/core/period_finder.h"

namespace davsim::model {
namespace {

using isa::RegisterKind;

Resources resources_of(const VectorSettings& settings) {
    const RegisterSettings& registers = settings.registers;
    return {.vectors = static_cast<int32_t>(registers.usable_vectors),
            .predicates = static_cast<int32_t>(registers.predicates),
            .shared_entries = static_cast<int32_t>(settings.dispatch.shared_queue),
            .load_entries = static_cast<int32_t>(settings.dispatch.load_queue)};
}

Resources needs_of(const Decoded& instruction) {
    const auto results = [&](RegisterKind kind) {
        return (instruction.results[0].kind() == kind ? 1 : 0) + (instruction.results[1].kind() == kind ? 1 : 0);
    };
    return {.vectors = results(RegisterKind::Vector),
            .predicates = results(RegisterKind::Predicate),
            .shared_entries = instruction.kind == Decoded::Kind::Compute || instruction.is_store() ? 1 : 0,
            .load_entries = instruction.kind == Decoded::Kind::Load ? 1 : 0};
}

class Scheduler {
public:
    // Fills in `detail` if there is one, and then skips no iterations.
    Scheduler(DecodedCode code, const VectorSettings& settings, Schedule* detail)
        : code_(code),
          settings_(settings),
          detail_(detail),
          dataflow_(code_, settings, calendar_),
          loops_(settings.loop),
          units_(settings.units),
          ports_(code_, settings, detail != nullptr ? &detail->clashes : nullptr),
          periods_(code),
          free_(resources_of(settings)),
          now_(settings.startup_cycles),
          last_completion_(now_) {}

    Cycles run() {
        while (next_ < code_.size() || !at_rest()) {
            if (ended_iteration_ && detail_ == nullptr) skip_periods();
            if (calendar_.has(now_)) begin_cycle(calendar_.take(now_));
            if (!units_.idle()) compute();
            if (!ports_.idle()) access_memory();
            const bool dispatch_waits_for_calendar = !dispatch();
            ++now_;
            if (dispatch_waits_for_calendar && units_.idle() && ports_.idle() && !calendar_.empty()) {
                while (!calendar_.has(now_)) ++now_;
            }
        }
        return last_completion_ + skipped_.cycles + settings_.drain_cycles;
    }

    uint32_t instructions_run() const { return next_; }

private:
    // Everything dispatched has issued, and everything that can be freed has been.
    bool at_rest() const { return calendar_.empty() && units_.idle() && ports_.idle(); }

    // Skipped iterations are cut out of the code. The core cannot tell, so nothing that it holds needs to change.
    void skip_periods() {
        const uint8_t depth = *std::exchange(ended_iteration_, std::nullopt);
        note(free_.vectors << 16 ^ free_.shared_entries);
        const Progress skip = periods_.skippable(depth, {next_ + skipped_.instructions, now_ + skipped_.cycles},
                                                 std::exchange(fingerprint_, 0), [this] { return snapshot(); });
        code_ = code_.subspan(skip.instructions);
        skipped_.instructions += skip.instructions;
        skipped_.cycles += skip.cycles;
    }

    void note(uint32_t event) { fingerprint_ = fingerprint_ * 31 + event; }

    Snapshot snapshot() {
        Snapshot snapshot(now_, next_);
        snapshot.add_cycle(loop_allows_);
        snapshot.add_cycle(last_completion_);
        free_.add_to(snapshot);
        dataflow_.add_to(snapshot);
        loops_.add_to(snapshot);
        units_.add_to(snapshot);
        ports_.add_to(snapshot);
        return snapshot;
    }

    void begin_cycle(const Calendar::Day& day) {
        free_.vectors += day.freed.vectors;
        free_.predicates += day.freed.predicates;
        free_.shared_entries += day.freed.shared_entries;
        free_.load_entries += day.freed.load_entries;
        for (uint32_t woken = day.first_woken; woken != kNobody; woken = dataflow_.node(woken).next_woken) {
            const Decoded& own = code_[woken];
            if (own.kind == Decoded::Kind::Compute) {
                units_.add(woken, own, dataflow_.timing(woken));
            } else if (own.kind == Decoded::Kind::Barrier) {
                issue(woken, 0);
            } else {
                ports_.add(woken, dataflow_.timing(woken));
            }
        }
    }

    void compute() {
        computations_.clear();
        units_.issue(now_, computations_);
        for (const uint32_t instruction : computations_) issue(instruction, 0);
        const uint32_t assigned = units_.assign(now_);
        if (assigned > 0) released_entries().shared_entries += assigned;
    }

    void access_memory() {
        accesses_.clear();
        ports_.issue(now_, accesses_);
        for (const auto [instruction, conflict_cycles] : accesses_) {
            issue(instruction, conflict_cycles);
            const bool load = code_[instruction].kind == Decoded::Kind::Load;
            ++(load ? released_entries().load_entries : released_entries().shared_entries);
        }
    }

    void issue(uint32_t instruction, uint32_t conflict_cycles) {
        note(next_ - instruction);
        complete(instruction, dataflow_.issue(instruction, now_, conflict_cycles), conflict_cycles);
    }

    void complete(uint32_t instruction, Cycles completion, uint32_t conflict_cycles) {
        last_completion_ = std::max(last_completion_, completion);
        if (detail_ != nullptr) detail_->instructions[instruction] = {now_, completion, conflict_cycles};
    }

    Resources& released_entries() { return calendar_.at(now_ + settings_.dispatch.queue_release_cycles).freed; }

    // Returns false if nothing more can be dispatched until a resource is freed.
    bool dispatch() {
        uint32_t room = settings_.dispatch.width;
        for (; next_ < code_.size(); ++next_) {
            if (now_ < loop_allows_) return true;
            const Decoded& own = code_[next_];
            if (own.is_marker()) {
                pass(own);
            } else {
                if (room-- == 0) return true;
                if (!take(needs_of(own))) return false;
            }
            dataflow_.dispatch(next_, now_);
        }
        return false;
    }

    void pass(const Decoded& marker) {
        loop_allows_ = loops_.pass(marker, now_);
        complete(next_, loop_allows_, 0);
        if (marker.kind == Decoded::Kind::LoopBegin) {
            periods_.begin_loop(marker.variant, next_ + skipped_.instructions);
        } else {
            ended_iteration_ = std::min(marker.variant, ended_iteration_.value_or(marker.variant));
        }
    }

    bool take(const Resources& needs) {
        if (needs.shared_entries > free_.shared_entries || needs.load_entries > free_.load_entries) return false;
        const bool lacks_registers = (needs.vectors > 0 && needs.vectors > free_.vectors) ||
                                     (needs.predicates > 0 && needs.predicates > free_.predicates);
        // A config may have fewer registers than there are live values, and waiting would never end. The unit then
        // empties, and lends one.
        if (lacks_registers && !at_rest()) return false;
        free_.vectors -= needs.vectors;
        free_.predicates -= needs.predicates;
        free_.shared_entries -= needs.shared_entries;
        free_.load_entries -= needs.load_entries;
        return true;
    }

    DecodedCode code_;  // its start moves on by what is skipped
    const VectorSettings& settings_;
    Schedule* detail_;
    Calendar calendar_;
    Dataflow dataflow_;
    LoopPacer loops_;
    ExecutionUnits units_;
    MemoryPorts ports_;
    PeriodFinder periods_;
    Resources free_;
    uint32_t next_ = 0;  // to be dispatched
    Cycles now_;
    Cycles loop_allows_ = 0;
    Cycles last_completion_;
    Progress skipped_;
    std::optional<uint8_t> ended_iteration_;  // in the last cycle: the depth of the outermost such loop
    uint64_t fingerprint_ = 0;                // of what has happened since an iteration last ended
    // What issued in this cycle; members only so that their memory is reused.
    std::vector<uint32_t> computations_;
    std::vector<MemoryPorts::Issued> accesses_;
};

}  // namespace

std::vector<Decoded> compiled_and_decoded(std::span<const isa::VectorInstruction> recording,
                                          const VectorSettings& settings) {
    const CompiledFunction compiled(recording);
    try {
        return decoded(compiled.code(), settings);
    } catch (isa::Fault& fault) {
        fault.instruction = compiled.origin(fault.instruction).instruction;
        throw;
    }
}

VectorTiming timing_of(DecodedCode code, const VectorSettings& settings) {
    Scheduler scheduler(code, settings, nullptr);
    const Cycles cycles = scheduler.run();
    return {cycles, scheduler.instructions_run()};
}

VectorTiming time_vector_function(std::span<const isa::VectorInstruction> recording, const VectorSettings& settings) {
    return timing_of(compiled_and_decoded(recording, settings), settings);
}

Schedule schedule_of(std::span<const isa::VectorInstruction> code, const VectorSettings& settings) {
    Schedule schedule;
    schedule.instructions.resize(code.size());
    schedule.cycles = Scheduler(decoded(code, settings), settings, &schedule).run();
    return schedule;
}

Cycles cycles_of(std::span<const isa::VectorInstruction> code, const VectorSettings& settings, Banks banks) {
    return timing_of(decoded(code, settings, banks), settings).cycles;
}

}  // namespace davsim::model
