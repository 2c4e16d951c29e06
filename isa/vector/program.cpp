// Checks vector instructions, binds them to their semantics and registers, and runs them.
#include "isa/vector/program.h"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <mutex>
#include <ranges>
#include <utility>

#include "isa/base/fault.h"
#include "isa/formats/float_environment.h"
#include "isa/vector/streamlining.h"
#include "isa/vector/table/form.h"

namespace davsim::isa {
namespace {

struct OperandValues {
    Value a, b, c, mask;
};

std::string_view name_of(RegisterKind kind) {
    switch (kind) {
        case RegisterKind::Vector: return "a vector register";
        case RegisterKind::Predicate: return "a predicate";
        default: return "an align register";
    }
}

[[noreturn]] void throw_wrong_operand(const VectorInstruction& instruction, RegisterKind wanted, RegisterKind given) {
    if (given == RegisterKind::None) {
        throw Fault(FaultKind::IllegalInstruction,
                    fmt::format("{} reads {} that no earlier instruction of this vector function wrote",
                                describe(instruction), name_of(wanted)));
    }
    throw Fault(FaultKind::IllegalInstruction,
                fmt::format("{} needs {} but is given {}", describe(instruction), name_of(wanted), name_of(given)));
}

// The kinds of the operands that this form reads.
OperandKinds operands_read(const VectorInstruction& instruction) {
    const VectorOpInfo& row = info(instruction.op);
    OperandKinds read = row.operands;
    if (read.c == RegisterKind::Vector && !instruction.merging && !row.accumulates) read.c = RegisterKind::None;
    return read;
}

// `kinds` is indexed by Value and ends with the results of the previous instruction.
[[gnu::always_inline]] inline OperandValues checked_operands(const VectorInstruction& instruction, OperandKinds read,
                                                             std::span<const RegisterKind> kinds) {
    const auto check = [&](Value value, RegisterKind wanted) {
        if (wanted == RegisterKind::None || value == kUnwritten) return kUnwritten;
        const RegisterKind given = value < kinds.size() ? kinds[value] : RegisterKind::None;
        if (given != wanted) throw_wrong_operand(instruction, wanted, given);
        return value;
    };
    return {check(instruction.a, read.a), check(instruction.b, read.b), check(instruction.c, read.c),
            check(instruction.mask, read.mask)};
}

[[noreturn]] void throw_unsupported(const VectorInstruction& instruction) {
    constexpr auto kRoundings =
        std::to_array({"ROUND_R", "ROUND_A", "ROUND_F", "ROUND_C", "ROUND_Z", "ROUND_O", "ROUND_H"});
    std::vector<std::string> options;
    if (instruction.variant != 0) options.push_back(fmt::format("variant {}", instruction.variant));
    if (const auto index = static_cast<size_t>(instruction.rounding); index < kRoundings.size()) {
        options.emplace_back(kRoundings[index]);
    }
    if (instruction.merging) options.emplace_back("MODE_MERGING");
    throw Fault(FaultKind::Unsupported,
                fmt::format("{}{}{} is not supported: the chip has no such form, or davsim lacks it",
                            describe(instruction), options.empty() ? "" : " with ", fmt::join(options, ", ")));
}

// Null for an instruction that only affects timing.
Semantics checked_semantics(const VectorInstruction& instruction) {
    const VectorOpInfo& row = info(instruction.op);
    if (row.family == VectorFamily::None) return nullptr;
    const Semantics semantics = semantics_of(instruction);
    if (semantics == nullptr || (instruction.merging && row.operands.c != RegisterKind::Vector)) {
        throw_unsupported(instruction);
    }
    return semantics;
}

void report_if_barrier(const VectorInstruction& instruction, VectorWatcher& watcher) {
    if (instruction.op == VectorOp::MemBar) watcher.barrier(Barrier::decode(instruction.variant));
}

Call call_of(const VectorInstruction& instruction, const Slots& slots, Register* registers, std::span<std::byte> ub,
             Ctrl ctrl, SqueezeRegisters& squeeze) {
    return {&instruction,
            registers + slots.result,
            registers + slots.second_result,
            registers + slots.a,
            registers + slots.b,
            registers + slots.c,
            registers + slots.mask,
            ub,
            ctrl,
            &squeeze};
}

class SlotPool {
public:
    uint32_t take() {
        if (free_.empty()) return count_++;
        const uint32_t slot = free_.back();
        free_.pop_back();
        return slot;
    }
    void give_back(uint32_t slot) { free_.push_back(slot); }
    uint32_t count() const { return count_; }

private:
    std::vector<uint32_t> free_;
    uint32_t count_ = Slots::kZero + 1;
};

struct Binding {
    Semantics semantics;
    OperandKinds read;
    RegisterKind first_result, second_result;
};

Binding binding_of(const VectorInstruction& form) {
    const VectorOpInfo& row = info(form.op);
    return {checked_semantics(form), operands_read(form), row.first_result, row.second_result};
}

// Their slots hold values.
std::vector<VectorStep> steps_of(std::span<const VectorInstruction> instructions) {
    std::vector<RegisterKind> kinds(result_of(instructions.size()), RegisterKind::None);
    std::vector<VectorStep> steps;
    steps.reserve(instructions.size());
    ByForm<Binding> bindings;
    for (uint32_t index = 0; index < instructions.size(); ++index) {
        const VectorInstruction& instruction = instructions[index];
        try {
            const auto [semantics, read, first_result, second_result] = bindings.of(instruction, binding_of);
            if (semantics == nullptr) continue;
            const auto [a, b, c, mask] = checked_operands(instruction, read, std::span(kinds).first(result_of(index)));
            const auto define = [&](uint32_t which, RegisterKind kind) {
                kinds[result_of(index, which)] = kind;
                return kind == RegisterKind::None ? kUnwritten : result_of(index, which);
            };
            steps.push_back({semantics, index, {define(0, first_result), define(1, second_result), a, b, c, mask}});
        } catch (Fault& fault) {
            fault.instruction = index;
            throw;
        }
    }
    return steps;
}

// Walking backwards, a value takes a slot at its last use and gives it back where it is produced. Returns their number.
uint32_t assign_slots(std::span<VectorStep> steps, size_t instructions) {
    SlotPool pool;
    std::vector<uint32_t> slots(result_of(instructions), Slots::kZero);
    const auto is_register = [](Value value) { return value != kUnwritten && (value & kInUb) == 0; };
    const auto slot_of = [&](Value value) {
        static_assert(Slots::kZero == kUnwritten);
        if (!is_register(value)) return value;
        if (slots[value] == Slots::kZero) slots[value] = pool.take();
        return slots[value];
    };
    for (VectorStep& step : std::views::reverse(steps)) {
        const auto [result, second_result, a, b, c, mask] = step.slots;
        step.slots = {slot_of(result), slot_of(second_result), slot_of(a), slot_of(b), slot_of(c), slot_of(mask)};
        for (const Value value : {result, second_result}) {
            if (is_register(value)) pool.give_back(slots[value]);
        }
    }
    return pool.count();
}

}  // namespace

Semantics semantics_of(const VectorInstruction& instruction) {
    switch (info(instruction.op).family) {
        case VectorFamily::Predicates: return predicate_semantics(instruction);
        case VectorFamily::Loads: return load_semantics(instruction);
        case VectorFamily::Stores: return store_semantics(instruction);
        case VectorFamily::Indexed: return indexed_semantics(instruction);
        case VectorFamily::PredicateMoves: return predicate_move_semantics(instruction);
        case VectorFamily::Streams: return stream_semantics(instruction);
        case VectorFamily::Arithmetic: return arithmetic_semantics(instruction);
        case VectorFamily::Compound: return compound_semantics(instruction);
        case VectorFamily::Carries: return carry_semantics(instruction);
        case VectorFamily::Counting: return counting_semantics(instruction);
        case VectorFamily::Conversions: return conversion_semantics(instruction);
        case VectorFamily::Comparisons: return comparison_semantics(instruction);
        case VectorFamily::Reductions: return reduction_semantics(instruction);
        case VectorFamily::Movement: return movement_semantics(instruction);
        case VectorFamily::None: break;
    }
    return nullptr;
}

struct VectorProgram::Streamlined {
    void run(std::span<const VectorInstruction> instructions, Call call, Register* registers) const {
        const std::array<std::byte*, 2> bases = {reinterpret_cast<std::byte*>(registers), call.ub.data()};
        const auto at = [&](uint32_t place) {
            return reinterpret_cast<Register*>(bases[place / kInUb] + place % kInUb);
        };
        for (const auto& [semantics, index, places] : steps) {
            call.instruction = &instructions[index];
            call.result = at(places.result);
            call.second_result = at(places.second_result);
            call.a = at(places.a);
            call.b = at(places.b);
            call.c = at(places.c);
            call.mask = at(places.mask);
            try {
                semantics(call);
            } catch (Fault& fault) {
                fault.instruction = index;
                throw;
            }
        }
    }

    std::atomic<uint32_t> runs = 0;
    std::once_flag made;
    size_t ub_bytes = 0;
    std::vector<VectorStep> steps;  // whose slots are offsets in bytes
    uint32_t slot_count = 0;
};

VectorProgram::VectorProgram(std::vector<VectorInstruction> instructions)
    : instructions_(std::move(instructions)),
      steps_(steps_of(instructions_)),
      slot_count_(assign_slots(steps_, instructions_.size())),
      streamlined_(std::make_shared<Streamlined>()) {}

const VectorProgram::Streamlined* VectorProgram::streamlined_for(std::span<std::byte> ub) const {
    // It costs about as much as this many runs save.
    constexpr uint32_t kPlainRuns = 8;
    Streamlined& form = *streamlined_;
    if (form.runs.load(std::memory_order_relaxed) < kPlainRuns) {
        ++form.runs;
        return nullptr;
    }
    std::call_once(form.made, [&] {
        form.ub_bytes = ub.size();
        form.steps = steps_of(instructions_);
        streamline(instructions_, std::min<size_t>(ub.size(), kInUb), form.steps);
        form.slot_count = assign_slots(form.steps, instructions_.size());
        for (auto& [result, second_result, a, b, c, mask] : std::views::transform(form.steps, &VectorStep::slots)) {
            for (uint32_t* field : {&result, &second_result, &a, &b, &c, &mask})
                *field *= (*field & kInUb) != 0 ? 1 : sizeof(Register);
        }
    });
    const bool fits = form.ub_bytes == ub.size() && reinterpret_cast<uintptr_t>(ub.data()) % alignof(Register) == 0;
    return fits ? &form : nullptr;
}

void VectorProgram::run(std::span<std::byte> ub, Ctrl ctrl, RegisterFile& file, VectorWatcher* watcher) const {
    const Streamlined* const quick = watcher == nullptr && !steps_.empty() ? streamlined_for(ub) : nullptr;
    const uint32_t slot_count = quick != nullptr ? quick->slot_count : slot_count_;
    if (file.registers_.size() < slot_count) file.registers_.resize(slot_count);
    Register* const registers = file.registers_.data();
    const DefaultFloatEnvironment environment;
    if (quick != nullptr)
        return quick->run(instructions_, call_of(instructions_.front(), {}, registers, ub, ctrl, file.squeeze),
                          registers);

    uint32_t unreported = 0;
    for (const VectorStep& step : steps_) {
        const Call call = call_of(instructions_[step.instruction], step.slots, registers, ub, ctrl, file.squeeze);
        try {
            step.semantics(call);
        } catch (Fault& fault) {
            fault.instruction = step.instruction;
            throw;
        }
        if (watcher == nullptr) [[likely]]
            continue;
        // Barriers have no steps, so that they cost nothing when nobody watches.
        for (; unreported < step.instruction; ++unreported) report_if_barrier(instructions_[unreported], *watcher);
        watcher->executed(unreported++, call, step.slots);
    }
    if (watcher == nullptr) return;
    for (; unreported < instructions_.size(); ++unreported) report_if_barrier(instructions_[unreported], *watcher);
}

void VectorInterpreter::step(const VectorInstruction& instruction, std::span<std::byte> ub, Ctrl ctrl,
                             VectorWatcher* watcher) {
    const auto first = static_cast<Value>(kinds_.size());
    kinds_.resize(first + 2, RegisterKind::None);
    slots_.resize(first + 2, Slots::kZero);
    try {
        const Semantics semantics = checked_semantics(instruction);
        if (watcher != nullptr) report_if_barrier(instruction, *watcher);
        if (semantics == nullptr) return;
        const auto [a, b, c, mask] = checked_operands(instruction, operands_read(instruction), kinds_);
        const VectorOpInfo& row = info(instruction.op);
        kinds_[first] = row.first_result;
        kinds_[first + 1] = row.second_result;
        for (const Value result : {first, first + 1}) {
            if (kinds_[result] == RegisterKind::None) continue;
            slots_[result] = registers_.size();
            registers_.emplace_back();
        }
        const Slots slots{slots_[first], slots_[first + 1], slots_[a], slots_[b], slots_[c], slots_[mask]};
        const Call call = call_of(instruction, slots, registers_.data(), ub, ctrl, squeeze);
        const DefaultFloatEnvironment environment;
        semantics(call);
        if (watcher != nullptr) watcher->executed(producer_of(first), call, slots);
    } catch (Fault& fault) {
        fault.instruction = producer_of(first);
        throw;
    }
}

}  // namespace davsim::isa
