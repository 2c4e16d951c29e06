// The fields of special registers that change what later instructions do, and where a block has set each.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "model/observers/checks/check.h"

namespace davsim::model {

// Those that have a useful value at reset, so that a kernel may rely on one without setting it.
enum class Mode : uint8_t {
    AtomicType,
    AtomicOperation,
    MmadReadsHiF8,
    Hf32,
    Hf32Rounding,
    FloatSaturation,
    Fp8Nan,
    IntegerSaturation,
    MaskMode,
    IntegerCastSaturation,
    SaturationOverride,
    MaskLow,
    MaskHigh,
    LoadLoops,
    StoreLoops,
};

struct ModeInfo {
    Mode mode;
    isa::SpecialRegister holder;
    uint64_t bits;
    std::string_view name;
};

inline constexpr size_t kModes = static_cast<size_t>(Mode::StoreLoops) + 1;
const std::array<ModeInfo, kModes>& all_modes();

template <typename T>
struct ByMode : std::array<T, kModes> {
    T& operator[](Mode mode) { return this->data()[static_cast<size_t>(mode)]; }
    const T& operator[](Mode mode) const { return this->data()[static_cast<size_t>(mode)]; }
};

inline const ModeInfo& info(Mode mode) { return all_modes()[static_cast<size_t>(mode)]; }

struct ModeSetting {
    uint64_t value = 0;               // in its place in the register
    const isa::Site* site = nullptr;  // null until the block sets it
};

// An observer that follows the modes of every core. One that overrides these events passes them on first.
class ModeObserver : public Observer {
public:
    using Observer::on;
    void on(const BlockStarted& event) override;
    void on(const StateNoted& event) override;
    void on(const RegisterWritten& event) override;

protected:
    explicit ModeObserver(const Settings& settings);

    const ByMode<ModeSetting>& modes(CoreId core) const { return cores_[core.index()].now; }
    uint64_t at_start(Mode mode) const { return at_start_[mode].value; }
    // Its saturation bits, as the block has left them so far.
    isa::Ctrl ctrl(CoreId core) const;

private:
    struct CoreModes {
        ByMode<ModeSetting> now, before;
        uint64_t kept = 0;  // by the next write of CTRL
    };

    ByMode<ModeSetting> at_start_;
    std::vector<CoreModes> cores_;
};

// Most launches use few cores, so what is kept for each is made as it starts a block.
template <typename T>
T& state_of(std::vector<T>& cores, CoreId core) {
    if (core.index() >= cores.size()) cores.resize(core.index() + 1);
    return cores[core.index()];
}

}  // namespace davsim::model
