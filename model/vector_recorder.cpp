#include "model/vector_recorder.h"

#include <fmt/format.h>

#include "isa/fault.h"
#include "model/settings.h"

namespace davsim::model {
namespace {

// A handle is a value with its function's generation in the top byte, which gives away one from an earlier function.
constexpr int kValueBits = 24;
constexpr uint32_t kGenerations = 255;
static_assert(isa::result_of(Limits::kLongestVectorFunction) < 1 << kValueBits);

}  // namespace

void VectorRecorder::begin(const isa::Site* site) {
    if (depth_++ > 0) return;
    generation_ = generation_ % kGenerations + 1;
    recording_.site = site;
    recording_.instructions.clear();
    recording_.sites.clear();
    recording_.hash = reinterpret_cast<uint64_t>(site);
    interpreter_.reset();
    executed_ = 0;
}

bool VectorRecorder::end() { return --depth_ == 0; }

inline isa::Value VectorRecorder::value_of(isa::Value handle) const {
    if (handle != isa::kUnwritten && handle >> kValueBits != generation_) [[unlikely]] {
        throw isa::Fault(isa::FaultKind::IllegalInstruction,
                         "a register was written in an earlier vector function, and none outlives its function; pass "
                         "the data through UB");
    }
    return handle & ((1 << kValueBits) - 1);
}

isa::Value VectorRecorder::add(const isa::Site* site, const isa::VectorInstruction& instruction) {
    const auto index = static_cast<uint32_t>(recording_.instructions.size());
    if (depth_ == 0) [[unlikely]] {
        throw isa::Fault(isa::FaultKind::IllegalInstruction,
                         "a vector instruction stands outside any __VEC_SCOPE__ block or __simd_vf__ function");
    }
    if (index >= most_instructions_) [[unlikely]] {
        throw isa::Fault(isa::FaultKind::Runaway, fmt::format("a vector function has run past {} instructions; if it "
                                                              "does end, raise limits.vector_function_instructions",
                                                              most_instructions_));
    }
    // Field by field: the kernel has only just written them, and a wider read would stall on those writes.
    recording_.instructions.push_back({instruction.op, instruction.type, instruction.source_type, instruction.variant,
                                       instruction.rounding, instruction.saturation, instruction.merging,
                                       value_of(instruction.a), value_of(instruction.b), value_of(instruction.c),
                                       value_of(instruction.mask), instruction.scalar, instruction.address});
    recording_.sites.push_back(site);
    // Calls of one function differ mostly in these two, and a full comparison follows.
    recording_.hash = (recording_.hash + instruction.address + (instruction.scalar << 20)) * 0x9E3779B97F4A7C15;
    return generation_ << kValueBits | isa::result_of(index);
}

void VectorRecorder::execute_so_far(std::span<std::byte> ub, isa::Ctrl ctrl, isa::SqueezeRegisters& squeeze,
                                    isa::VectorWatcher* watcher) {
    if (!interpreter_) interpreter_.emplace();
    interpreter_->squeeze = squeeze;
    while (executed_ < recording_.instructions.size())
        interpreter_->step(recording_.instructions[executed_++], ub, ctrl, watcher);
    squeeze = interpreter_->squeeze;
}

}  // namespace davsim::model
