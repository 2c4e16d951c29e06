#include "model/observers/checks/state/stale_state.h"

#include <algorithm>

#include "davsim/state_notes.h"
#include "model/base/chip/paths.h"

namespace davsim::model {
namespace {

constexpr std::array kSaturationModes = {Mode::FloatSaturation, Mode::Fp8Nan, Mode::IntegerSaturation,
                                         Mode::IntegerCastSaturation, Mode::SaturationOverride};

}  // namespace

std::unique_ptr<Observer> LeftState::watch(const CheckContext& context) {
    return std::make_unique<StaleStateCheck>(context, cores_);
}

// Saturation matters only to values that overflow, so this asks what a card would have computed.
class StaleStateCheck::ResultWatcher final : public Follower {
public:
    ResultWatcher(StaleStateCheck& check, CoreId core, const std::vector<const isa::Site*>& sites)
        : core_(core), sites_(sites), on_a_card_(check.ctrl_on_a_card(core)), differences_(check.differences_, *this) {
        for (const Mode mode : kSaturationModes) left_[mode] = check.stale(core, mode);
    }

    void executed(uint32_t index, const isa::Call& call, const isa::Slots& /*slots*/) override {
        if (!saturates_differently(*call.instruction, call.ctrl, on_a_card_)) return;
        if (!differences_.is_open(sites_[index])) return;
        if (result_differs_under(on_a_card_, call)) differences_.add({core_, sites_[index], *call.instruction, left_});
    }

private:
    CoreId core_;
    const std::vector<const isa::Site*>& sites_;
    isa::Ctrl on_a_card_;
    LeftModes left_;
    FirstAtEachSite<Difference>::Search differences_;
};

void StaleStateCheck::on(const BlockStarted& event) {
    SaturationObserver::on(event);
    state_of(left_, event.core);
}

void StaleStateCheck::on(const BlockEnded& event) {
    const ByMode<ModeSetting>& settings = modes(event.core);
    for (const ModeInfo& each : all_modes()) {
        const ModeSetting& setting = settings[each.mode];
        if (setting.site == nullptr) continue;
        std::shared_ptr<const LeftMode>& entry = left_[event.core.index()][each.mode];
        entry = nullptr;
        if (setting.value == at_start(each.mode)) continue;
        // Sites may not outlive their launch.
        LeftMode left{setting.value, launch_.kernel, {frames_of(setting.site)}};
        // Atomic stores are turned on by a type and an operation, which may be on two lines.
        const isa::Site* operation = settings[Mode::AtomicOperation].site;
        if (each.mode == Mode::AtomicType && operation != nullptr && operation != setting.site)
            left.changed_at.push_back(frames_of(operation));
        entry = std::make_shared<const LeftMode>(std::move(left));
    }
}

const std::shared_ptr<const LeftMode>& StaleStateCheck::stale(CoreId core, Mode mode) const {
    static const std::shared_ptr<const LeftMode> none;
    return modes(core)[mode].site == nullptr ? left_[core.index()][mode] : none;
}

void StaleStateCheck::on(const StateNoted& event) {
    SaturationObserver::on(event);
    const auto call_uses = [&](Mode mode) {
        rely({event.core, isa::Pipe::S}, event.site, "a vector call", mode, stale(event.core, mode).get());
    };
    const isa::StateNote note{event.note};
    if (note == isa::StateNote::TestsMaskMode) call_uses(Mode::MaskMode);
    if (note == isa::StateNote::ReadsMask)
        call_uses(event.words[0] == static_cast<uint64_t>(info(Mode::MaskLow).holder) ? Mode::MaskLow : Mode::MaskHigh);
}

void StaleStateCheck::on(const Issued& event) {
    SaturationObserver::on(event);
    const isa::Operation* operation = event.command.operation();
    if (operation != nullptr && operation->work.bytes > 0) check(event.pipe, event.command.site, *operation);
}

void StaleStateCheck::check(PipeId pipe, const isa::Site* site, const isa::Operation& operation) {
    const isa::Work& work = operation.work;
    const auto uses = [&](Mode mode) {
        if (const LeftMode* left = stale(pipe.core, mode).get()) rely(pipe, site, info(work.path).subject, mode, left);
    };
    if (work.path == isa::Path::GmToUb) uses(Mode::LoadLoops);
    if (work.path == isa::Path::UbToGm) uses(Mode::StoreLoops);
    if (work.path == isa::Path::UbToGm || work.path == isa::Path::L0CToGm) uses(Mode::AtomicType);
    if (operation.atomic) uses(Mode::AtomicOperation);
    const bool is_fixpipe = info(work.path).pipe == isa::Pipe::FIX;
    if (is_fixpipe && (work.type == isa::Type::F16 || work.type == isa::Type::E4M3 || work.type == isa::Type::HiF8))
        uses(Mode::FloatSaturation);
    if (work.path != isa::Path::Mmad) return;
    if (work.type == isa::Type::E4M3) uses(Mode::MmadReadsHiF8);
    if (work.type == isa::Type::F32) uses(Mode::Hf32);
    if (work.hf32) uses(Mode::Hf32Rounding);
}

isa::Ctrl StaleStateCheck::ctrl_on_a_card(CoreId core) const {
    isa::Ctrl result = ctrl(core);
    for (const Mode mode : kSaturationModes) {
        if (const auto& left = stale(core, mode)) result.bits = (result.bits & ~info(mode).bits) | left->value;
    }
    return result;
}

bool StaleStateCheck::wants(CoreId core, const VectorCall& call) {
    if (std::ranges::none_of(kSaturationModes, [&](Mode mode) { return stale(core, mode) != nullptr; })) return false;
    const isa::Ctrl on_a_card = ctrl_on_a_card(core);
    return std::ranges::any_of(call.function->program.instructions(), [&](const isa::VectorInstruction& each) {
        return saturates_differently(each, call.ctrl, on_a_card);
    });
}

SaturationObserver::Watcher StaleStateCheck::watch(CoreId core, const isa::Site* /*opening*/,
                                                   const std::vector<const isa::Site*>& sites) {
    if (ctrl_on_a_card(core).bits == ctrl(core).bits) return nullptr;
    return std::make_shared<ResultWatcher>(*this, core, sites);
}

void StaleStateCheck::on(const LaunchEnded& /*event*/) {
    for (const auto& [core, site, instruction, left] : differences_.in_order()) {
        for (const Mode mode : saturation_modes(instruction))
            rely({core, isa::Pipe::V}, site, isa::describe(instruction), mode, left[mode].get());
    }
}

void StaleStateCheck::rely(PipeId pipe, const isa::Site* site, std::string_view subject, Mode mode,
                           const LeftMode* left) {
    if (left == nullptr) return;
    const std::string_view name = info(mode).name;
    findings_.add({name, site}, 1, [&] {
        Finding finding{FindingKind::StaleState,
                        Severity::Warning,
                        fmt::format("{} relies on {}, which an earlier block of kernel {} left changed; davsim resets "
                                    "it for each block, but a card may not, so restore it there or set it here first",
                                    subject, name, left->kernel),
                        1,
                        {finding_site(pipe, site, "relies on it")}};
        for (const Frames& frames : left->changed_at) {
            finding.sites.push_back(finding_site({pipe.core, isa::Pipe::S}, nullptr, "changed it"));
            finding.sites.back().frames = frames;
        }
        return finding;
    });
}

}  // namespace davsim::model
