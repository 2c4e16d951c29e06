#include "isa/vector/streamlining.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "isa/formats/types.h"

namespace davsim::isa {
namespace {

// A value that lives longer stays in its register, so that the search is short.
constexpr size_t kLongestLife = 64;

std::array<uint32_t*, 4> operands_of(VectorStep& step) {
    return {&step.slots.a, &step.slots.b, &step.slots.c, &step.slots.mask};
}

// 0 for any but a store of the whole register as it is.
uint32_t stored_lane_bytes(const VectorInstruction& instruction) {
    if (instruction.op != VectorOp::Vsts) return 0;
    switch (StoreDistribution{instruction.variant}) {
        case StoreDistribution::NormalB8: return 1;
        case StoreDistribution::NormalB16: return 2;
        case StoreDistribution::NormalB32: return 4;
        default: return 0;
    }
}

class Streamliner {
public:
    Streamliner(std::span<const VectorInstruction> instructions, uint64_t ub_bytes, std::vector<VectorStep>& steps)
        : instructions_(instructions), ub_bytes_(ub_bytes), steps_(steps) {}

    void run() {
        share_constants();
        for (size_t at = 0; at < steps_.size(); ++at) {
            step_of_[steps_[at].instruction] = at;
            for (const uint32_t* operand : operands_of(steps_[at])) last_use_[*operand] = at;
        }
        for (size_t at = 0; at < steps_.size(); ++at) {
            read_in_place(at);
            write_in_place(at);
        }
        std::erase_if(steps_, [](const VectorStep& step) { return step.semantics == nullptr; });
    }

private:
    const VectorInstruction& instruction_at(size_t step) const { return instructions_[steps_[step].instruction]; }

    void share_constants() {
        using enum VectorOp;
        std::map<std::tuple<VectorOp, Type, uint8_t, uint64_t>, Value> constants;
        std::vector<Value> stands_for(last_use_.size());
        std::erase_if(steps_, [&](const VectorStep& step) {
            const VectorInstruction& instruction = instructions_[step.instruction];
            const VectorOp op = instruction.op;
            if (op != Pset && op != Plt && op != Vbr && op != Vci) return false;
            const uint64_t most = op == Plt ? kRegisterBytes / bytes_of(instruction.type) : UINT64_MAX;
            const auto [first, is_new] = constants.try_emplace(
                {op, instruction.type, instruction.variant, std::min(instruction.scalar, most)}, step.slots.result);
            stands_for[step.slots.result] = first->second;
            return !is_new;
        });
        for (VectorStep& step : steps_) {
            for (uint32_t* operand : operands_of(step)) {
                if (stands_for[*operand] != kUnwritten) *operand = stands_for[*operand];
            }
        }
    }

    bool suits_a_register(uint64_t address) const {
        return address % alignof(Register) == 0 && address <= ub_bytes_ && kRegisterBytes <= ub_bytes_ - address;
    }

    bool may_touch(size_t step, VectorClass how, uint64_t address) const {
        if (info(instruction_at(step).op).op_class != how) return false;
        const VectorFootprint runs = footprint(instruction_at(step));
        if (runs.count == 0 || runs.stride > ub_bytes_) return true;
        return runs.address < address + kRegisterBytes && address < runs.address + runs.extent();
    }

    bool has_every_lane(Value mask, uint32_t lane_bytes) const {
        if (mask == kUnwritten) return false;
        const VectorInstruction& maker = instructions_[producer_of(mask)];
        if (maker.op != VectorOp::Pset && maker.op != VectorOp::Plt) return false;
        if (bytes_of(maker.type) > lane_bytes) return false;
        return maker.op == VectorOp::Pset ? Pattern{maker.variant} == Pattern::All
                                          : maker.scalar >= kRegisterBytes / bytes_of(maker.type);
    }

    void replace(Value value, uint32_t place, size_t first, size_t last) {
        for (size_t at = first; at <= last; ++at) {
            for (uint32_t* operand : operands_of(steps_[at])) *operand = *operand == value ? place : *operand;
        }
    }

    void read_in_place(size_t load) {
        const VectorInstruction& instruction = instruction_at(load);
        if (instruction.op != VectorOp::Vlds || LoadDistribution{instruction.variant} != LoadDistribution::Normal)
            return;
        const Value value = steps_[load].slots.result;
        const size_t last = std::max(load, last_use_[value]);
        if (!suits_a_register(instruction.address) || last - load > kLongestLife) return;
        for (size_t at = load + 1; at <= last; ++at) {
            if (may_touch(at, VectorClass::Store, instruction.address)) return;
        }
        replace(value, kInUb | instruction.address, load, last);
        steps_[load].semantics = nullptr;
    }

    // The store moves up to where its value is computed, so nothing in between may touch those bytes.
    void write_in_place(size_t store) {
        const VectorInstruction& instruction = instruction_at(store);
        const uint64_t address = instruction.address;
        const uint32_t lane_bytes = stored_lane_bytes(instruction);
        const Value value = steps_[store].slots.a;
        if (lane_bytes == 0 || value == kUnwritten || (value & kInUb) != 0 || last_use_[value] != store) return;
        const size_t maker = step_of_[producer_of(value)];
        if (!suits_a_register(address) || !has_every_lane(steps_[store].slots.mask, lane_bytes) ||
            store - maker > kLongestLife || steps_[maker].slots.result != value ||
            info(instruction_at(maker).op).op_class != VectorClass::Compute)
            return;
        const auto overlaps = [&](const uint32_t* operand) {
            const uint64_t start = *operand & ~kInUb;
            return (*operand & kInUb) != 0 && start < address + kRegisterBytes && address < start + kRegisterBytes;
        };
        for (size_t at = maker; at < store; ++at) {
            if (may_touch(at, VectorClass::Load, address) || may_touch(at, VectorClass::Store, address) ||
                std::ranges::any_of(operands_of(steps_[at]), overlaps))
                return;
        }
        steps_[maker].slots.result = kInUb | address;
        replace(value, kInUb | address, maker, store);
        steps_[store].semantics = nullptr;
    }

    std::span<const VectorInstruction> instructions_;
    uint64_t ub_bytes_;
    std::vector<VectorStep>& steps_;
    std::vector<size_t> last_use_ = std::vector<size_t>(result_of(instructions_.size()));  // by value
    std::vector<size_t> step_of_ = std::vector<size_t>(instructions_.size());              // by instruction
};

}  // namespace

void streamline(std::span<const VectorInstruction> instructions, uint64_t ub_bytes, std::vector<VectorStep>& steps) {
    Streamliner(instructions, ub_bytes, steps).run();
}

}  // namespace davsim::isa
