#include "model/vector/recording/recorder.h"

#include <fmt/format.h>

#include "isa/base/fault.h"
#include "model/base/settings/settings.h"

namespace davsim::model {
namespace {

isa::Fault outlived_register() {
    return {isa::FaultKind::IllegalInstruction,
            "a register was written in an earlier vector function, and none outlives its function; pass the data "
            "through UB"};
}

}  // namespace

void VectorRecorder::begin(const isa::Site* site) {
    if (depth_++ > 0) return;
    static_assert(isa::result_of(Limits::kLongestVectorFunction) <= kValueMask);
    do {
        generation_ = (generation_ + 1) % 256;
    } while (std::popcount(generation_) != 4);
    const uint64_t foreign = ~generation_ << kValueBits;
    foreign_ = foreign << 32 | foreign;
    recording_ = std::exchange(spare_, {});
    room_ = recording_.slots.size();
    recording_.site = site;
    recording_.count = 0;
    interpreter_.reset();
    executed_ = 0;
}

bool VectorRecorder::end() {
    if (--depth_ > 0) return false;
    room_ = 0;
    return true;
}

void VectorRecorder::make_room_for(const InstructionWords& words) {
    if (takes(words)) return;
    if (depth_ == 0) {
        throw isa::Fault(isa::FaultKind::IllegalInstruction,
                         "a vector instruction stands outside any __VEC_SCOPE__ block or __simd_vf__ function");
    }
    if (recording_.count >= most_instructions_) {
        throw isa::Fault(isa::FaultKind::Runaway, fmt::format("a vector function has run past {} instructions; if it "
                                                              "does end, raise limits.vector_function_instructions",
                                                              most_instructions_));
    }
    if (!are_own(words)) throw outlived_register();
    room_ = std::min(most_instructions_, 2 * room_ + 64);
    recording_.slots.resize(room_);
    recording_.sites.resize(room_);
}

void VectorRecorder::execute_so_far(std::span<std::byte> ub, isa::Ctrl ctrl, isa::SqueezeRegisters& squeeze,
                                    isa::VectorWatcher* watcher) {
    if (!interpreter_) interpreter_.emplace();
    interpreter_->squeeze = squeeze;
    while (executed_ < recording_.count) interpreter_->step(recording_.slots[executed_++], ub, ctrl, watcher);
    squeeze = interpreter_->squeeze;
}

const isa::Register& VectorRecorder::contents(isa::Value handle) const {
    if (!interpreter_ || (handle & foreign_) != 0) throw outlived_register();
    return interpreter_->contents(handle & kValueMask);
}

}  // namespace davsim::model
