#include "model/observers/checks/state/modes.h"

#include <utility>

#include "davsim/state_notes.h"

namespace davsim::model {

const std::array<ModeInfo, kModes>& all_modes() {
    using isa::Ctrl, isa::SpecialRegister;
    constexpr auto kInCtrl = [](Mode mode, int first, int width, std::string_view name) {
        return ModeInfo{mode, SpecialRegister::Ctrl, ((uint64_t{1} << width) - 1) << first, name};
    };
    constexpr uint64_t kLoopSizes = (uint64_t{1} << 42) - 1;
    static constexpr std::array<ModeInfo, kModes> kAll = {{
        kInCtrl(Mode::AtomicType, 6, 3, "the atomic mode (CTRL[8:6])"),
        kInCtrl(Mode::AtomicOperation, 9, 2, "the atomic operation (CTRL[10:9])"),
        kInCtrl(Mode::MmadReadsHiF8, Ctrl::kMmadReadsHiF8, 1, "the HiFloat8 mode (CTRL[45])"),
        kInCtrl(Mode::Hf32, Ctrl::kHf32, 1, "the HF32 mode (CTRL[46])"),
        kInCtrl(Mode::Hf32Rounding, Ctrl::kHf32TiesToZero, 1, "the rounding to HF32 (CTRL[47])"),
        kInCtrl(Mode::FloatSaturation, Ctrl::kFloatsOverflow, 1, "the saturation of floats (CTRL[48])"),
        kInCtrl(Mode::Fp8Nan, Ctrl::kFp8KeepsNan, 1, "the saturation of NaN in fp8 (CTRL[50])"),
        kInCtrl(Mode::IntegerSaturation, Ctrl::kIntegersSaturate, 1, "the saturation of integers (CTRL[53])"),
        kInCtrl(Mode::MaskMode, 56, 1, "the mask mode (CTRL[56])"),
        kInCtrl(Mode::IntegerCastSaturation, Ctrl::kIntegerCastsWrap, 1,
                "the saturation of casts to integers (CTRL[59])"),
        kInCtrl(Mode::SaturationOverride, Ctrl::kOverridesInstructions, 1,
                "the choice of global saturation (CTRL[60])"),
        {Mode::MaskLow, SpecialRegister::VectorMaskLow, UINT64_MAX, "the vector mask"},
        {Mode::MaskHigh, SpecialRegister::VectorMaskHigh, UINT64_MAX, "the vector mask"},
        {Mode::LoadLoops, SpecialRegister::LoadLoopSize, kLoopSizes, "the loop mode of copies into UB"},
        {Mode::StoreLoops, SpecialRegister::StoreLoopSize, kLoopSizes, "the loop mode of copies out of UB"},
    }};
    return kAll;
}

ModeObserver::ModeObserver(const Settings& settings) {
    const isa::SpecialRegisters registers(settings.start_saturating);
    for (const ModeInfo& each : all_modes()) at_start_[each.mode].value = registers[each.holder] & each.bits;
}

void ModeObserver::on(const BlockStarted& event) { state_of(cores_, event.core) = {at_start_, at_start_}; }

void ModeObserver::on(const StateNoted& event) {
    if (isa::StateNote{event.note} == isa::StateNote::KeepsCtrlBits) cores_[event.core.index()].kept = event.words[0];
}

void ModeObserver::on(const RegisterWritten& event) {
    CoreModes& core = cores_[event.core.index()];
    const uint64_t kept = std::exchange(core.kept, 0);
    for (const ModeInfo& each : all_modes()) {
        if (each.holder != event.name) continue;
        ModeSetting &now = core.now[each.mode], &before = core.before[each.mode];
        const uint64_t value = event.value & each.bits;
        const bool copied = (kept & each.bits) == each.bits;
        if (copied && value == now.value) continue;
        // A copy that changes the field puts back what was saved, and so also whoever had set that.
        const ModeSetting next = copied && value == before.value ? before : ModeSetting{value, event.site};
        before = std::exchange(now, next);
    }
}

isa::Ctrl ModeObserver::ctrl(CoreId core) const {
    isa::Ctrl result{0};
    for (const ModeInfo& each : all_modes()) {
        if (each.holder == isa::SpecialRegister::Ctrl) result.bits |= modes(core)[each.mode].value;
    }
    return result;
}

}  // namespace davsim::model
