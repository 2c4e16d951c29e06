#include "model/observers/checks/state/saturation.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "isa/formats/convert.h"
#include "isa/formats/float_layout.h"
#include "isa/formats/types.h"

namespace davsim::model {
namespace {

enum class Saturable : uint8_t { No, FloatCast, IntegerCast, HalfArithmetic, IntegerArithmetic };

Saturable saturable(const isa::VectorInstruction& instruction) {
    using enum isa::VectorFamily;
    using isa::Type, isa::VectorOp;
    if (instruction.op == VectorOp::Vcvt || instruction.op == VectorOp::Vmulscvt) {
        if (instruction.type == Type::F32) return Saturable::No;
        return isa::is_float(instruction.type) ? Saturable::FloatCast : Saturable::IntegerCast;
    }
    const isa::VectorFamily family = isa::info(instruction.op).family;
    if (family == Arithmetic && isa::is_integer(instruction.type)) return Saturable::IntegerArithmetic;
    const bool rounds = family == Arithmetic || family == Compound || family == Reductions || family == Conversions ||
                        instruction.op == VectorOp::Vci;
    return rounds && instruction.type == Type::F16 ? Saturable::HalfArithmetic : Saturable::No;
}

isa::Register result_under(isa::Ctrl ctrl, isa::Call call) {
    isa::Register result{}, second_result{};
    call.result = &result;
    call.second_result = &second_result;
    call.ctrl = ctrl;
    isa::semantics_of (*call.instruction)(call);
    return result;
}

bool same_bytes(const isa::Register& one, const isa::Register& other) {
    return std::memcmp(one.bytes, other.bytes, sizeof one.bytes) == 0;
}

// No value of a smaller magnitude overflows. 0 for a type that negative values overflow, or whose range is not listed.
float safe_magnitude(isa::Type type) {
    switch (type) {
        case isa::Type::F16: return 65504;
        case isa::Type::BF16: return 0x1.FEp127F;
        case isa::Type::E4M3: return 448;
        case isa::Type::E5M2: return 57344;
        case isa::Type::HiF8: return 32768;
        case isa::Type::S8: return 127;
        case isa::Type::S16: return 32767;
        case isa::Type::S32:
        case isa::Type::S64: return 0x1p30F;
        default: return 0;
    }
}

template <isa::Type kFrom, typename Lane>
bool finite_floats_differ_under(isa::Ctrl other, isa::Call call) {
    constexpr Lane kInfinity = isa::kLayout<kFrom>.infinity, kMagnitude = isa::kLayout<kFrom>.sign - 1;
    const float limit = safe_magnitude(call.instruction->type);
    const auto safe = static_cast<Lane>(kFrom == isa::Type::F32 ? std::bit_cast<uint32_t>(limit)
                                                                : isa::encode(kFrom, limit, isa::Rounding::Truncate));
    auto lanes = std::bit_cast<std::array<Lane, isa::kRegisterBytes / sizeof(Lane)>>(*call.a);

    // Nearly every register ends here, in a loop that the host's compiler vectorises.
    Lane large = 0;
    for (const Lane lane : lanes)
        large |= static_cast<Lane>((lane & kMagnitude) > safe) & static_cast<Lane>((lane & kMagnitude) < kInfinity);
    if (large == 0) return false;

    std::ranges::replace_if(lanes, [](Lane lane) { return (lane & kMagnitude) >= kInfinity; }, 0);
    const auto finite = std::bit_cast<isa::Register>(lanes);
    call.a = &finite;
    return !same_bytes(result_under(call.ctrl, call), result_under(other, call));
}

}  // namespace

std::span<const Mode> saturation_modes(const isa::VectorInstruction& instruction) {
    static constexpr std::array kFloats = {Mode::SaturationOverride, Mode::FloatSaturation, Mode::Fp8Nan};
    static constexpr std::array kIntegerCasts = {Mode::SaturationOverride, Mode::IntegerCastSaturation};
    static constexpr std::array kIntegers = {Mode::IntegerSaturation};
    switch (saturable(instruction)) {
        case Saturable::FloatCast:
        case Saturable::HalfArithmetic: return std::span(kFloats).first(isa::bits_of(instruction.type) == 8 ? 3 : 2);
        case Saturable::IntegerCast: return kIntegerCasts;
        case Saturable::IntegerArithmetic: return kIntegers;
        case Saturable::No: break;
    }
    return {};
}

bool saturates_differently(const isa::VectorInstruction& instruction, isa::Ctrl one, isa::Ctrl other) {
    const isa::Saturation own = instruction.saturation;
    switch (saturable(instruction)) {
        case Saturable::FloatCast:
            if (one.float_cast_saturates(own) != other.float_cast_saturates(own)) return true;
            return isa::bits_of(instruction.type) == 8 && one.fp8_keeps_nan() != other.fp8_keeps_nan();
        case Saturable::IntegerCast: return one.integer_cast_saturates(own) != other.integer_cast_saturates(own);
        case Saturable::HalfArithmetic: return one.half_arithmetic_saturates() != other.half_arithmetic_saturates();
        case Saturable::IntegerArithmetic:
            return one.integer_arithmetic_saturates() != other.integer_arithmetic_saturates();
        case Saturable::No: break;
    }
    return false;
}

bool result_differs_under(isa::Ctrl other, const isa::Call& call) {
    return !same_bytes(*call.result, result_under(other, call));
}

bool finite_results_differ_under(isa::Ctrl other, const isa::Call& call) {
    const isa::Type from = call.instruction->source_type;
    if (from == isa::Type::F32) return finite_floats_differ_under<isa::Type::F32, int32_t>(other, call);
    if (from == isa::Type::F16) return finite_floats_differ_under<isa::Type::F16, int16_t>(other, call);
    if (from == isa::Type::BF16) return finite_floats_differ_under<isa::Type::BF16, int16_t>(other, call);
    // The smaller floats are only ever widened.
    return !isa::is_float(from) && result_differs_under(other, call);
}

void SaturationObserver::on(const Issued& event) {
    const auto* call = std::get_if<VectorCall>(&event.command.action);
    if (call == nullptr || call->executed) return;
    const CoreId core = event.pipe.core;
    state_of(queued_, core)
        .push_back(wants(core, *call) ? watch(core, call->function->site, call->function->sites) : nullptr);
}

void SaturationObserver::on(const VectorFunctionExecutes& event) {
    Fifo<Watcher>& queue = queued_[event.core.index()];
    if (queue.front()) {
        queue.front()->turn = turns_++;
        event.followers.push_back(std::move(queue.front()));
    }
    queue.pop_front();
}

void SaturationObserver::on(const RecordingExecutes& event) {
    of_recording_ = watch(event.core, event.recording.site, event.recording.sites);
    if (!of_recording_) return;
    of_recording_->turn = turns_++;
    event.watchers.push_back(of_recording_.get());
}

}  // namespace davsim::model
