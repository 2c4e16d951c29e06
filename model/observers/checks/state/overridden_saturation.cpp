#include "model/observers/checks/state/overridden_saturation.h"

#include <algorithm>

#include "isa/formats/types.h"
#include "model/base/results/library_code.h"

namespace davsim::model {
namespace {

isa::Ctrl without_override(isa::Ctrl ctrl) { return {ctrl.bits & ~info(Mode::SaturationOverride).bits}; }

bool is_overridden(const isa::VectorInstruction& instruction, isa::Ctrl ctrl) {
    return instruction.op == isa::VectorOp::Vcvt && instruction.saturation != isa::Saturation::Default &&
           saturates_differently(instruction, ctrl, without_override(ctrl));
}

Mode deciding_mode(const isa::VectorInstruction& cast) {
    return isa::is_float(cast.type) ? Mode::FloatSaturation : Mode::IntegerCastSaturation;
}

std::string_view fate_of_overflow(const isa::VectorInstruction& cast) {
    if (cast.saturation == isa::Saturation::Off) return "are clamped";
    if (!isa::is_float(cast.type)) return "wrap around";
    return cast.type == isa::Type::E4M3 ? "become NaN" : "become infinite";
}

}  // namespace

class OverriddenSaturationCheck::CastWatcher final : public Follower {
public:
    CastWatcher(CoreId core, const std::vector<const isa::Site*>& sites, const ByMode<ModeSetting>& modes,
                FirstAtEachSite<Overflow>& overflows)
        : core_(core), sites_(sites), modes_(modes), overflows_(overflows, *this) {}

    void executed(uint32_t index, const isa::Call& call, const isa::Slots& /*slots*/) override {
        const isa::VectorInstruction& cast = *call.instruction;
        if (!is_overridden(cast, call.ctrl)) return;
        if (!overflows_.is_open(sites_[index])) return;
        if (finite_results_differ_under(without_override(call.ctrl), call))
            overflows_.add({core_, sites_[index], cast, modes_[deciding_mode(cast)].site});
    }

private:
    CoreId core_;
    const std::vector<const isa::Site*>& sites_;
    ByMode<ModeSetting> modes_;
    FirstAtEachSite<Overflow>::Search overflows_;
};

// The libraries' own functions always ask for saturation, and mean CTRL to decide.
bool OverriddenSaturationCheck::is_users(const isa::Site* opening) {
    const auto [entry, is_new] = users_functions_.try_emplace(opening);
    if (!is_new) return entry->second;
    // __VEC_SCOPE__ opens its function inside a constructor.
    if (opening != nullptr && std::string_view(opening->function) == "VectorScope") opening = opening->caller;
    return entry->second = opening == nullptr || !is_library_file(opening->file);
}

bool OverriddenSaturationCheck::wants(CoreId /*core*/, const VectorCall& call) {
    if (call.function == latest_.function && call.ctrl.bits == latest_.ctrl.bits) return wants_latest_;
    latest_ = call;
    const auto overridden = [&](const isa::VectorInstruction& each) { return is_overridden(each, call.ctrl); };
    wants_latest_ =
        is_users(call.function->site) && std::ranges::any_of(call.function->program.instructions(), overridden);
    return wants_latest_;
}

SaturationObserver::Watcher OverriddenSaturationCheck::watch(CoreId core, const isa::Site* opening,
                                                             const std::vector<const isa::Site*>& sites) {
    return is_users(opening) ? std::make_shared<CastWatcher>(core, sites, modes(core), overflows_) : nullptr;
}

void OverriddenSaturationCheck::on(const LaunchEnded& /*event*/) {
    for (const Overflow& overflow : overflows_.in_order()) {
        findings_.add({"overridden saturation", overflow.site}, 1, [&] {
            const std::string_view decider = info(deciding_mode(overflow.cast)).name;
            Finding finding{
                FindingKind::IgnoredArgument,
                Severity::Warning,
                fmt::format("{} asks {}, but while CTRL[60] is set {} decides, so the values that overflow here {}; "
                            "clear that bit first, with SetCtrlSpr<60, 60>(0)",
                            isa::describe(overflow.cast),
                            overflow.cast.saturation == isa::Saturation::On
                                ? "to saturate (SatMode::SAT, RS_ENABLE)"
                                : "not to saturate (SatMode::NO_SAT, RS_DISABLE)",
                            decider, fate_of_overflow(overflow.cast)),
                1,
                {finding_site({overflow.core, isa::Pipe::V}, overflow.site)}};
            if (overflow.decided_at != nullptr) {
                finding.sites.push_back(
                    finding_site({overflow.core, isa::Pipe::S}, overflow.decided_at, fmt::format("sets {}", decider)));
            }
            return finding;
        });
    }
}

}  // namespace davsim::model
