#include "model/vector/compiler/simplifying.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>

#include "isa/vector/table/table.h"

namespace davsim::model {
namespace {

using isa::VectorClass;
using isa::VectorOp;

bool only_gives_results(const isa::VectorInstruction& instruction) {
    const isa::VectorOpInfo& info = isa::info(instruction.op);
    const bool sets_ar = instruction.op == VectorOp::Vsqz && instruction.variant != 0;
    return info.op_class != VectorClass::Store && info.first_result != isa::RegisterKind::None && !sets_ar;
}

class Hoister {
public:
    explicit Hoister(VectorCode code) : code_(code), same_as_(code.size()) {
        std::iota(same_as_.begin(), same_as_.end(), 0);
    }

    std::optional<Listing> run() && {
        for (uint32_t at = 0; at < code_.size(); ++at) {
            const isa::VectorInstruction& instruction = code_[at];
            const size_t depth = instruction.variant;
            if (instruction.op == VectorOp::LoopBegin) {
                close_loops_from(depth);
                open_.push_back({at, depth});
            } else if (instruction.op == VectorOp::LoopNext) {
                close_loops_from(depth + 1);
                if (!open_.empty()) open_.back().ends.push_back(at);
            } else if (!open_.empty() && open_.back().ends.empty()) {
                open_.back().body.push_back(at);
            } else if (open_.size() > 1 && open_.end()[-2].ends.empty()) {
                open_.back().rest.push_back(at);
            }
        }
        close_loops_from(0);
        return before_loop_.empty() ? std::nullopt : std::optional(listing());
    }

private:
    struct Loop {
        uint32_t begin;
        size_t depth;
        std::vector<uint32_t> ends = {};  // of its iterations
        std::vector<uint32_t> body = {};  // the first iteration's own instructions
        std::vector<uint32_t> rest = {};  // those after it, of which the last belong to the loop outside
    };

    void close_loops_from(size_t depth) {
        while (!open_.empty() && open_.back().depth >= depth) {
            const Loop loop = std::move(open_.back());
            open_.pop_back();
            const std::vector<uint32_t> hoisted = hoist_from(loop);
            if (open_.empty() || !open_.back().ends.empty()) continue;
            std::vector<uint32_t>& outer = open_.back().body;
            outer.insert(outer.end(), hoisted.begin(), hoisted.end());
            const std::vector<uint32_t>& after = loop.ends.empty() ? loop.body : loop.rest;
            const uint32_t end = loop.ends.empty() ? loop.begin : loop.ends.back();
            outer.insert(outer.end(), std::ranges::upper_bound(after, end), after.end());
        }
    }

    std::vector<uint32_t> hoist_from(const Loop& loop) {
        if (loop.ends.size() < 2) return {};
        const uint32_t length = loop.ends[0] - loop.begin;
        for (size_t turn = 1; turn < loop.ends.size(); ++turn) {
            if (loop.ends[turn] - loop.ends[turn - 1] != length) return {};
        }
        std::vector<uint32_t> hoisted;
        const auto is_outside = [&](auto field, uint32_t at) {
            const isa::Value value = resolved(code_[at].*field);
            return value < isa::result_of(loop.begin) || std::ranges::count(hoisted, isa::producer_of(value)) > 0;
        };
        for (const uint32_t at : loop.body) {
            if (isa::info(code_[at].op).op_class != VectorClass::Compute || !only_gives_results(code_[at])) continue;
            if (!std::ranges::all_of(kOperandFields, [&](auto field) { return is_outside(field, at); })) continue;
            uint32_t copy = at + length;
            while (copy < loop.ends.back() && same_as_[copy] == copy && alike(at, copy)) copy += length;
            if (copy < loop.ends.back()) continue;
            for (copy = at + length; copy < loop.ends.back(); copy += length) same_as_[copy] = at;
            hoisted.push_back(at);
            before_loop_[at] = loop.begin;
        }
        return hoisted;
    }

    isa::Value resolved(isa::Value value) const {
        if (value == isa::kUnwritten) return value;
        uint32_t producer = isa::producer_of(value);
        while (same_as_[producer] != producer) producer = same_as_[producer];
        return isa::result_of(producer, value % 2);
    }

    isa::VectorInstruction resolved_at(uint32_t at) const {
        isa::VectorInstruction instruction = code_[at];
        for (const auto field : kOperandFields) instruction.*field = resolved(instruction.*field);
        return instruction;
    }

    bool alike(uint32_t first, uint32_t second) const {
        const isa::VectorInstruction one = resolved_at(first), other = resolved_at(second);
        return std::memcmp(&one, &other, sizeof one) == 0;
    }

    Listing listing() const {
        std::multimap<uint32_t, uint32_t> by_loop;
        std::vector<bool> moves(code_.size());
        for (const auto& [instruction, loop] : before_loop_) {
            if (same_as_[instruction] == instruction) by_loop.emplace(loop, instruction);
            moves[instruction] = true;
        }
        std::vector<isa::VectorInstruction> code(code_.size());
        std::vector<uint32_t> order;
        auto next = by_loop.begin();
        for (uint32_t at = 0; at < code_.size(); ++at) {
            for (; next != by_loop.end() && next->first == at; ++next) order.push_back(next->second);
            if (same_as_[at] != at) continue;
            code[at] = resolved_at(at);
            if (!moves[at]) order.push_back(at);
        }
        return reordered(code, order);
    }

    VectorCode code_;
    std::vector<uint32_t> same_as_;             // an earlier instruction that stands for this one, or else itself
    std::map<uint32_t, uint32_t> before_loop_;  // the LoopBegin in front of which a hoisted instruction goes
    std::vector<Loop> open_;
};

}  // namespace

std::optional<Listing> without_dead_values(VectorCode code) {
    std::vector<uint8_t> needed(code.size());
    size_t count = 0;
    for (uint32_t at = code.size(); at-- > 0;) {
        if (needed[at] == 0 && only_gives_results(code[at])) continue;
        needed[at] = 1;
        ++count;
        for (const auto field : kOperandFields) {
            if (code[at].*field != isa::kUnwritten) needed[isa::producer_of(code[at].*field)] = 1;
        }
    }
    if (count == code.size()) return std::nullopt;
    std::vector<uint32_t> order;
    for (uint32_t at = 0; at < code.size(); ++at) {
        if (needed[at] != 0) order.push_back(at);
    }
    return reordered(code, order);
}

std::optional<Listing> with_invariants_hoisted(VectorCode code) { return Hoister(code).run(); }

}  // namespace davsim::model
