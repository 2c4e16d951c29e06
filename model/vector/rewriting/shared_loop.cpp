#include "model/vector/rewriting/shared_loop.h"

#include "model/vector/rewriting/stored_values.h"

namespace davsim::model {
namespace {

// More would hold too many constants in registers.
constexpr size_t kMostCalls = 32;

// Whether all that the calls pass to each other stays within one iteration.
bool keep_step(const std::vector<LoopForm>& calls) {
    constexpr size_t kOutside = SIZE_MAX;
    struct Store {
        const isa::VectorInstruction* instruction;
        size_t iteration;
    };
    StoredValues<Store> stored;
    const auto passes = [&](VectorCode part, size_t iteration) {
        const double share = active_share(part);
        for (const isa::VectorInstruction& instruction : part) {
            const isa::VectorClass kind = isa::info(instruction.op).op_class;
            if (kind == isa::VectorClass::Store) stored.add(Reach::of(instruction, share), {&instruction, iteration});
            if (kind != isa::VectorClass::Load) continue;
            const Store* store = stored.at(instruction.address);
            if (store != nullptr && iteration != kOutside && store->iteration == iteration &&
                undoes(instruction, *store->instruction))
                continue;
            if (!stored.within(Reach::of(instruction, share)).empty()) return false;
        }
        return true;
    };
    for (const LoopForm& call : calls) {
        const VectorCode code = call.code;
        if (!passes(code.first(call.starts.front()), kOutside)) return false;
        for (size_t number = 0; number < call.iterations(); ++number) {
            if (!passes(call.iteration(number), number)) return false;
        }
        if (!passes(code.subspan(call.starts.back()), kOutside)) return false;
    }
    return true;
}

}  // namespace

bool SharedLoop::add(const LoopForm& call) {
    if (given_.size() == kMostCalls) return false;
    given_.push_back(call);
    const LoopForm& widest = *std::ranges::max_element(given_, {}, &LoopForm::lane_bytes);
    std::vector<LoopForm> calls;
    for (const LoopForm& each : given_) {
        if (auto wide = each.widened(widest.lane_bytes(), widest.iterations())) calls.push_back(std::move(*wide));
    }
    if (given_.size() > 1 && (calls.size() < given_.size() || !keep_step(calls))) {
        given_.pop_back();
        return false;
    }
    calls_ = std::move(calls);
    return true;
}

}  // namespace davsim::model
