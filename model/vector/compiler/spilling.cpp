#include "model/vector/compiler/spilling.h"

#include <algorithm>
#include <array>
#include <set>

#include "isa/vector/table/table.h"

namespace davsim::model {
namespace {

using isa::RegisterKind;
using isa::Value;
using isa::VectorOp;

constexpr uint32_t kNoUse = UINT32_MAX;

RegisterKind kind_of(Value value, VectorCode code, std::span<const isa::VectorOpInfo> table) {
    const isa::VectorOpInfo& producer = table[static_cast<size_t>(code[isa::producer_of(value)].op)];
    return value % 2 == 0 ? producer.first_result : producer.second_result;
}

// Only its banks matter, so each value may as well have a slot of its own.
uint64_t slot_of(Value value) { return uint64_t{value} * isa::kRegisterBytes; }

struct Spills {
    std::vector<bool> in_ub;                      // by value
    std::set<std::pair<uint32_t, Value>> remade;  // in front of this instruction, since it has lost its name
};

// Chooses among the values of one kind. One that lives in UB still needs a name where it is written or read.
void choose_spills(VectorCode code, RegisterKind kind, uint32_t names, Spills& spills) {
    std::vector<bool>& spilled = spills.in_ub;
    std::vector<uint32_t> next_use(spilled.size(), kNoUse);
    std::vector<std::array<uint32_t, kOperandFields.size()>> later_uses(code.size());
    for (uint32_t at = code.size(); at-- > 0;) {
        for (size_t operand = 0; operand < kOperandFields.size(); ++operand)
            later_uses[at][operand] = next_use[code[at].*kOperandFields[operand]];
        for (const auto field : kOperandFields) next_use[code[at].*field] = at;
    }

    const std::span<const isa::VectorOpInfo> table = isa::vector_table();
    const auto counts = [&](Value value) { return value != isa::kUnwritten && kind_of(value, code, table) == kind; };
    std::vector<Value> held, needed;
    const auto make_room = [&] {
        while (held.size() + std::ranges::count_if(needed, [&](Value value) { return spilled[value]; }) > names) {
            const auto last = std::ranges::max_element(held, {}, [&](Value value) { return next_use[value]; });
            if (code[isa::producer_of(*last)].op == VectorOp::Pset && std::ranges::count(needed, *last) == 0) {
                spills.remade.emplace(next_use[*last], *last);
            } else {
                spilled[*last] = true;
            }
            held.erase(last);
        }
        needed.clear();
    };
    for (uint32_t at = 0; at < code.size(); ++at) {
        for (const auto field : kOperandFields) {
            const Value value = code[at].*field;
            if (!counts(value) || std::ranges::count(needed, value) > 0) continue;
            needed.push_back(value);
            if (spills.remade.contains({at, value})) held.push_back(value);
        }
        make_room();
        for (size_t operand = 0; operand < kOperandFields.size(); ++operand) {
            const Value value = code[at].*kOperandFields[operand];
            next_use[value] = later_uses[at][operand];
            if (next_use[value] == kNoUse) std::erase(held, value);
        }
        for (const Value result : {isa::result_of(at), isa::result_of(at, 1)}) {
            if (!counts(result) || next_use[result] == kNoUse) continue;
            held.push_back(result);
            needed.push_back(result);
        }
        make_room();
    }
}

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

Listing with_spills(VectorCode code) {
    Spills spills{std::vector<bool>(isa::result_of(code.size())), {}};
    choose_spills(code, RegisterKind::Vector, kRegisterNames.vectors, spills);
    choose_spills(code, RegisterKind::Predicate, kRegisterNames.predicates, spills);
    const std::vector<bool>& spilled = spills.in_ub;

    Listing listing;
    std::vector<Value> names(spilled.size(), isa::kUnwritten);  // in the listing
    for (uint32_t at = 0; at < code.size(); ++at) {
        // The vendor's compiler gives every spill and every reload a barrier of its own.
        const auto access = [&](isa::Barrier barrier, VectorOp op, Value value, Value data) {
            listing.append({.op = VectorOp::MemBar, .variant = barrier.encode()}, {at, true});
            return listing.append({.op = op, .type = isa::Type::U8, .a = data, .address = slot_of(value)}, {at, true});
        };
        isa::VectorInstruction copy = code[at];
        const uint32_t first_reload = listing.instructions.size();
        for (const auto field : kOperandFields) {
            const Value value = copy.*field;
            if (spills.remade.erase({at, value}) > 0) {
                const isa::VectorInstruction& pset = code[isa::producer_of(value)];
                names[value] = listing.append(
                    {.op = pset.op, .type = pset.type, .source_type = pset.source_type, .variant = pset.variant},
                    {isa::producer_of(value)});
            }
            if (spilled[value] && isa::producer_of(names[value]) < first_reload)
                names[value] = access({isa::kVectorStore, isa::kVectorLoad}, VectorOp::Vlds, value, isa::kUnwritten);
            copy.*field = names[value];
        }
        const Value first = listing.append(copy, {at});
        for (const Value result : {isa::result_of(at), isa::result_of(at, 1)}) {
            names[result] = first + result % 2;
            if (spilled[result]) access({isa::kVectorLoad, isa::kVectorStore}, VectorOp::Vsts, result, names[result]);
        }
    }
    return listing;
}

}  // namespace davsim::model
