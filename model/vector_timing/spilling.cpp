#include "model/vector_timing/spilling.h"

#include <algorithm>
#include <deque>

#include "isa/vector_table.h"

namespace davsim::model {
namespace {

using isa::RegisterKind;
using isa::Value;
using isa::VectorOp;

constexpr uint32_t kNever = UINT32_MAX;

RegisterKind kind_of(Value value, VectorCode code, std::span<const isa::VectorOpInfo> table) {
    const isa::VectorOpInfo& producer = table[static_cast<size_t>(code[isa::producer_of(value)].op)];
    return value % 2 == 0 ? producer.first_result : producer.second_result;
}

class Spiller {
public:
    explicit Spiller(VectorCode code) : code_(code), values_(isa::result_of(code.size())), later_uses_(code.size()) {
        for (uint32_t at = code.size(); at-- > 0;) {
            for (size_t operand = 0; operand < kOperandFields.size(); ++operand)
                later_uses_[at][operand] = values_[code[at].*kOperandFields[operand]].next_use;
            for (const auto field : kOperandFields) values_[code[at].*field].next_use = at;
        }
    }

    Listing run() && {
        for (; at_ < code_.size(); ++at_) copy_instruction();
        return std::move(listing_);
    }

private:
    struct State {
        Value name = isa::kUnwritten;  // in the listing, while it is in a register
        uint32_t next_use = kNever;
        uint32_t slot = kNever;
    };

    struct File {
        uint32_t names;
        std::vector<Value> held = {};
    };

    void copy_instruction() {
        isa::VectorInstruction copy = code_[at_];
        for (const auto field : kOperandFields) {
            if (copy.*field != isa::kUnwritten) copy.*field = fetch(copy.*field);
        }
        for (size_t operand = 0; operand < kOperandFields.size(); ++operand) {
            const Value value = code_[at_].*kOperandFields[operand];
            if (value == isa::kUnwritten || values_[value].next_use != at_) continue;
            values_[value].next_use = later_uses_[at_][operand];
            if (values_[value].next_use == kNever) release(value);
        }
        const std::array results{isa::result_of(at_), isa::result_of(at_, 1)};
        for (const Value result : results) {
            if (values_[result].next_use != kNever) admit(result);
        }
        const Value first = listing_.append(copy, {at_});
        for (const Value result : results) values_[result].name = first + result % 2;
    }

    // Null for an align register.
    File* file_of(Value value) {
        const RegisterKind kind = kind_of(value, code_, isa::vector_table());
        if (kind == RegisterKind::Predicate) return &predicates_;
        return kind == RegisterKind::Vector ? &vectors_ : nullptr;
    }

    Value fetch(Value value) {
        State& state = values_[value];
        if (state.name != isa::kUnwritten) return state.name;
        admit(value);
        fence({isa::kVectorStore, isa::kVectorLoad});
        state.name = add({.op = VectorOp::Vlds, .type = isa::Type::U8, .address = address_of(state.slot)});
        return state.name;
    }

    void admit(Value value) {
        File* file = file_of(value);
        if (file == nullptr) return;
        if (file->held.size() == file->names) {
            // The first of two results has no name yet, and cannot be stored.
            const auto last = std::ranges::max_element(file->held, {}, [&](Value held) {
                return values_[held].name == isa::kUnwritten ? 0 : values_[held].next_use;
            });
            evict(values_[*last]);
            file->held.erase(last);
        }
        file->held.push_back(value);
    }

    void evict(State& state) {
        if (state.slot == kNever) {
            if (free_slots_.empty()) free_slots_.push_back(slots_++);
            state.slot = free_slots_.front();
            free_slots_.pop_front();
            fence({isa::kVectorLoad, isa::kVectorStore});
            add({.op = VectorOp::Vsts, .type = isa::Type::U8, .a = state.name, .address = address_of(state.slot)});
        }
        state.name = isa::kUnwritten;
    }

    void release(Value value) {
        if (File* file = file_of(value)) std::erase(file->held, value);
        if (values_[value].slot != kNever) free_slots_.push_back(values_[value].slot);
    }

    // The vendor's compiler gives every spill and every reload a barrier of its own.
    void fence(isa::Barrier barrier) { add({.op = VectorOp::MemBar, .variant = barrier.encode()}); }

    Value add(const isa::VectorInstruction& instruction) { return listing_.append(instruction, {at_, true}); }
    static uint64_t address_of(uint32_t slot) { return uint64_t{slot} * isa::kRegisterBytes; }

    VectorCode code_;
    uint32_t at_ = 0;
    Listing listing_;
    std::vector<State> values_;
    std::vector<std::array<uint32_t, kOperandFields.size()>> later_uses_;  // of each instruction's operands
    File vectors_{kRegisterNames.vectors};
    File predicates_{kRegisterNames.predicates};
    uint32_t slots_ = 0;
    std::deque<uint32_t> free_slots_;
};

}  // namespace

Pressure pressure_of(VectorCode code) {
    const std::span<const isa::VectorOpInfo> table = isa::vector_table();
    // Backwards, a value is live from its last reader to its producer.
    std::vector<RegisterKind> live(isa::result_of(code.size()), RegisterKind::None);
    std::array<uint32_t, 4> counts{};
    const auto count = [&](RegisterKind kind) -> uint32_t& { return counts[static_cast<size_t>(kind)]; };
    Pressure pressure;
    for (uint32_t at = code.size(); at-- > 0;) {
        if (count(RegisterKind::Vector) >= pressure.live.vectors) {
            pressure.live.vectors = count(RegisterKind::Vector);
            pressure.vectors_at = at;
        }
        if (count(RegisterKind::Predicate) >= pressure.live.predicates) {
            pressure.live.predicates = count(RegisterKind::Predicate);
            pressure.predicates_at = at;
        }
        for (const Value result : {isa::result_of(at), isa::result_of(at, 1)}) {
            if (live[result] != RegisterKind::None) --count(live[result]);
        }
        for (const auto field : kOperandFields) {
            const Value value = code[at].*field;
            if (value == isa::kUnwritten || live[value] != RegisterKind::None) continue;
            live[value] = kind_of(value, code, table);
            ++count(live[value]);
        }
    }
    return pressure;
}

Listing with_spills(VectorCode code) { return Spiller(code).run(); }

}  // namespace davsim::model
