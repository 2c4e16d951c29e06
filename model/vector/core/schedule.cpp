// Runs the stages of the vector unit cycle by cycle, and skips the cycles in which nothing can happen.
#include "model/vector/core/schedule.h"

#include <algorithm>

#include "isa/base/fault.h"
#include "model/vector/compiler/compiled_function.h"
#include "model/vector/core/calendar.h"
#include "model/vector/core/dataflow.h"
#include "model/vector/core/execution_units.h"
#include "model/vector/core/loop_pacer.h"
#include "model/vector/core/memory_ports.h"

namespace davsim::model {
namespace {

using isa::RegisterKind;
using isa::VectorClass;

Resources resources_of(const VectorSettings& settings) {
    const RegisterSettings& registers = settings.registers;
    return {.vectors = static_cast<int32_t>(registers.usable_vectors),
            .predicates = static_cast<int32_t>(registers.predicates),
            .shared_entries = static_cast<int32_t>(settings.dispatch.shared_queue),
            .load_entries = static_cast<int32_t>(settings.dispatch.load_queue)};
}

Resources needs_of(const isa::VectorOpInfo& info) {
    const auto results = [&](RegisterKind kind) {
        return (info.first_result == kind ? 1 : 0) + (info.second_result == kind ? 1 : 0);
    };
    return {.vectors = results(RegisterKind::Vector),
            .predicates = results(RegisterKind::Predicate),
            .shared_entries = info.op_class == VectorClass::Compute || info.op_class == VectorClass::Store ? 1 : 0,
            .load_entries = info.op_class == VectorClass::Load ? 1 : 0};
}

class Scheduler {
public:
    // Fills in `detail` if there is one.
    Scheduler(std::span<const isa::VectorInstruction> recording, const VectorSettings& settings, Banks banks,
              Schedule* detail)
        : recording_(recording),
          settings_(settings),
          detail_(detail),
          dataflow_(recording, settings, calendar_),
          loops_(settings.loop),
          units_(settings.units),
          ports_(settings, banks, detail != nullptr ? &detail->clashes : nullptr),
          free_(resources_of(settings)),
          now_(settings.startup_cycles),
          last_completion_(now_) {}

    Cycles run() {
        while (next_ < recording_.size() || !at_rest()) {
            if (calendar_.has(now_)) begin_cycle(calendar_.take(now_));
            if (!units_.idle()) compute();
            if (!ports_.idle()) access_memory();
            const bool dispatch_waits_for_calendar = !dispatch();
            ++now_;
            if (dispatch_waits_for_calendar && units_.idle() && ports_.idle() && !calendar_.empty()) {
                while (!calendar_.has(now_)) ++now_;
            }
        }
        return last_completion_ + settings_.drain_cycles;
    }

private:
    // Everything dispatched has issued, and everything that can be freed has been.
    bool at_rest() const { return calendar_.empty() && units_.idle() && ports_.idle(); }

    void begin_cycle(const Calendar::Day& day) {
        free_.vectors += day.freed.vectors;
        free_.predicates += day.freed.predicates;
        free_.shared_entries += day.freed.shared_entries;
        free_.load_entries += day.freed.load_entries;
        for (uint32_t woken = day.first_woken; woken != kNobody; woken = dataflow_.node(woken).next_woken) {
            const isa::VectorOpInfo& info = dataflow_.info(woken);
            if (info.op_class == VectorClass::Compute) {
                units_.add(woken, info, dataflow_.timing(woken));
            } else if (info.op_class == VectorClass::Barrier) {
                issue(woken, 0);
            } else {
                ports_.add(woken, recording_[woken], info, dataflow_.timing(woken));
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
            const bool load = dataflow_.node(instruction).op_class == VectorClass::Load;
            ++(load ? released_entries().load_entries : released_entries().shared_entries);
        }
    }

    void issue(uint32_t instruction, uint32_t conflict_cycles) {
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
        for (; next_ < recording_.size(); ++next_) {
            if (now_ < loop_allows_) return true;
            const isa::VectorOpInfo& info = dataflow_.info(next_);
            if (info.op_class == VectorClass::Marker) {
                loop_allows_ = loops_.pass(recording_[next_], now_);
                complete(next_, loop_allows_, 0);
            } else {
                if (room-- == 0) return true;
                if (!take(needs_of(info))) return false;
            }
            dataflow_.dispatch(next_, now_);
        }
        return false;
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

    std::span<const isa::VectorInstruction> recording_;
    const VectorSettings& settings_;
    Schedule* detail_;
    Calendar calendar_;
    Dataflow dataflow_;
    LoopPacer loops_;
    ExecutionUnits units_;
    MemoryPorts ports_;
    Resources free_;
    uint32_t next_ = 0;  // to be dispatched
    Cycles now_;
    Cycles loop_allows_ = 0;
    Cycles last_completion_;
    // What issued in this cycle; members only so that their memory is reused.
    std::vector<uint32_t> computations_;
    std::vector<MemoryPorts::Issued> accesses_;
};

}  // namespace

VectorTiming time_vector_function(std::span<const isa::VectorInstruction> recording, const VectorSettings& settings) {
    const CompiledFunction compiled(recording);
    try {
        return {.cycles = cycles_of(compiled.code(), settings)};
    } catch (isa::Fault& fault) {
        fault.instruction = compiled.origin(fault.instruction).instruction;
        throw;
    }
}

Schedule schedule_of(std::span<const isa::VectorInstruction> code, const VectorSettings& settings) {
    Schedule schedule;
    schedule.instructions.resize(code.size());
    schedule.cycles = Scheduler(code, settings, Banks::Real, &schedule).run();
    return schedule;
}

Cycles cycles_of(std::span<const isa::VectorInstruction> code, const VectorSettings& settings, Banks banks) {
    return Scheduler(code, settings, banks, nullptr).run();
}

}  // namespace davsim::model
