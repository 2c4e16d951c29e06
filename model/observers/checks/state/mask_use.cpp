#include "model/observers/checks/state/mask_use.h"

#include <algorithm>
#include <utility>

#include "isa/formats/types.h"

namespace davsim::model {
namespace {

// Counter mode begins each repeat by making a predicate from the elements that are left.
bool counts_one_repeat(const VectorFunction& function, uint64_t count) {
    const auto instructions = function.program.instructions();
    const auto first = std::ranges::find(instructions, isa::VectorOp::Plt, &isa::VectorInstruction::op);
    return first != instructions.end() && first->scalar == count &&
           count * isa::bytes_of(first->type) <= isa::kRegisterBytes;
}

bool names_any(const Finding& finding, const std::set<const isa::Site*>& sites) {
    const auto same_line = [](const Frame& a, const Frame& b) { return a.line == b.line && a.file == b.file; };
    return std::ranges::any_of(sites, [&](const isa::Site* site) {
        const Frames frames = frames_of(site);
        return std::ranges::any_of(finding.sites, [&](const FindingSite& named) {
            return std::ranges::equal(named.frames, frames, same_line);
        });
    });
}

bool is_overrun(const Finding& finding) {
    return finding.severity == Severity::Error &&
           (finding.kind == FindingKind::OutOfBounds || finding.kind == FindingKind::Runaway);
}

// No mask is to blame for what a load brought in from GM.
bool starts_on_chip(const Finding& unwritten) { return unwritten.sites.back().pipe != name_of(isa::Pipe::MTE2); }

}  // namespace

MaskUseCheck::MaskUseCheck(const CheckContext& context)
    : ModeObserver(context.settings),
      most_elements_(2 * uint64_t{context.settings.memory_bytes.at(isa::Space::UB)}),
      findings_(context.findings) {}

void MaskUseCheck::on(const BlockStarted& event) {
    ModeObserver::on(event);
    state_of(cores_, event.core) = {.id = event.core};
}

void MaskUseCheck::on(const BlockEnded& event) {
    CoreMask& core = cores_[event.core.index()];
    if (core.doubtful) warn(*core.doubtful, "takes its mask of bits for a number of elements");
    core = {};
}

void MaskUseCheck::on(const StateNoted& event) {
    ModeObserver::on(event);
    CoreMask& core = cores_[event.core.index()];
    MaskedCall& call = core.call;
    using enum isa::StateNote;
    switch (const isa::StateNote note{event.note}) {
        case CallsWithNumber:
        case CallsWithBits:
            call = {.has_bits = note == CallsWithBits, .mask = event.words[0], .repeats = event.words[1]};
            break;
        case TestsMaskMode:
        case ReadsMask:
            (note == ReadsMask ? call.reads_mask : call.tests_mode) = true;
            if (call.site == nullptr) call.site = event.site;
            break;
        case MaskIsCount:
        case MaskIsLanes: core.next_meant_as = note; break;
        case KeepsCtrlBits: break;
    }
}

void MaskUseCheck::on(const RegisterWritten& event) {
    CoreMask& core = cores_[event.core.index()];
    const ModeSetting mode = modes(event.core)[Mode::MaskMode];
    ModeObserver::on(event);
    if (event.name == isa::SpecialRegister::VectorMaskLow) {
        core.call.writes_mask = core.call.site != nullptr || core.call.repeats > 0;
        core.meant_as = std::exchange(core.next_meant_as, std::nullopt);
        core.mask_was_used = false;
    }
    const ModeSetting& now = modes(event.core)[Mode::MaskMode];
    if (now.site == mode.site && now.value == mode.value) return;
    core.mode_was_used = core.counted_by_cores_mask = false;
    core.call = {};
    if (now.value == 0) core.doubtful.reset();
}

void MaskUseCheck::on(const Issued& event) {
    note_readers(event.command);
    if (const auto* call = std::get_if<VectorCall>(&event.command.action)) {
        finish_call(event.pipe.core, *call->function);
    } else if (event.command.operation() != nullptr) {
        cores_[event.pipe.core.index()].call = {};
    }
}

MaskUseCheck::Use MaskUseCheck::use_on(CoreId core) const {
    const MaskedCall& call = cores_[core.index()].call;
    const ModeSetting& mode = modes(core)[Mode::MaskMode];
    return {core, call.site, call.tests_mode ? mode.site : nullptr,
            call.takes_cores_mask() ? modes(core)[Mode::MaskLow].site : nullptr, call.tests_mode && mode.value != 0};
}

void MaskUseCheck::finish_call(CoreId id, const VectorFunction& function) {
    CoreMask& core = cores_[id.index()];
    const MaskedCall& call = core.call;
    if (call.site != nullptr) {
        const Use use = use_on(id);
        if (const std::optional<std::string> mistake = mistake_on(id, &function)) {
            warn(use, *mistake);
        } else if (inherits(id)) {
            add_suspect(use, function);
            // An array may hold a count too, but the manual asks whoever counts to restore the mode.
            if (use.counts && call.has_bits && !call.takes_cores_mask() && core.counted_by_cores_mask && !core.doubtful)
                core.doubtful = use;
        }
        core.mode_was_used |= call.tests_mode;
        core.mask_was_used |= call.reads_mask || call.writes_mask;
        core.counted_by_cores_mask |= use.counts && call.takes_cores_mask();
    }
    core.call = {};
}

std::optional<std::string> MaskUseCheck::mistake_on(CoreId id, const VectorFunction* function) const {
    const CoreMask& core = cores_[id.index()];
    const MaskedCall& call = core.call;
    if (!call.tests_mode) return std::nullopt;
    const bool counts = modes(id)[Mode::MaskMode].value != 0, own = !call.takes_cores_mask();
    const uint64_t mask = own ? call.mask : modes(id)[Mode::MaskLow].value;
    if (!counts) {
        // Counts of 0 and 1 read the same as bits.
        if (own || core.meant_as != isa::StateNote::MaskIsCount || mask <= 1) return std::nullopt;
        return fmt::format("takes the count of {} elements for a mask of bits", mask);
    }
    if (mask > most_elements_ || (!own && core.meant_as == isa::StateNote::MaskIsLanes && mask > 1))
        return fmt::format("takes the mask {:#x} for a number of elements", mask);
    if (own && call.repeats > 1 && function != nullptr && counts_one_repeat(*function, mask))
        return fmt::format("works on {} elements in all, and not on {} repeats", mask, call.repeats);
    return std::nullopt;
}

bool MaskUseCheck::inherits(CoreId id) const {
    const CoreMask& core = cores_[id.index()];
    const ByMode<ModeSetting>& settings = modes(id);
    if (core.call.tests_mode && settings[Mode::MaskMode].value != 0) return core.mode_was_used;
    return core.call.takes_cores_mask() && core.mask_was_used &&
           (settings[Mode::MaskLow].value & settings[Mode::MaskHigh].value) != UINT64_MAX;
}

void MaskUseCheck::add_suspect(const Use& use, const VectorFunction& function) {
    auto suspect = std::ranges::find(suspects_, use.site, [](const Suspect& each) { return each.use.site; });
    if (suspect == suspects_.end())
        suspect = suspects_.insert(suspect, {.use = use, .own = {function.sites.begin(), function.sites.end()}});
    for (const isa::Region& region : function.reach.writes) {
        suspect->begin = std::min(suspect->begin, region.address);
        // The byte after is where a call that counts too few would have gone on.
        suspect->end = std::max(suspect->end, region.address + region.bytes + 1);
    }
}

void MaskUseCheck::note_readers(const Command& command) {
    if (suspects_.empty()) return;
    const auto* call = std::get_if<VectorCall>(&command.action);
    if (call == nullptr && command.operation() == nullptr) return;
    const isa::Footprint& footprint = call != nullptr ? call->function->reach : command.operation()->footprint;
    for (Suspect& suspect : suspects_) {
        const bool reads = std::ranges::any_of(footprint.reads, [&](const isa::Region& region) {
            return region.memory.space == isa::Space::UB && region.address < suspect.end &&
                   region.address + region.extent() > suspect.begin;
        });
        if (reads && suspect.readers.insert(command.site).second && call != nullptr)
            suspect.readers.insert(call->function->sites.begin(), call->function->sites.end());
    }
}

void MaskUseCheck::on(const LaunchEnded& event) {
    const std::vector<Finding>& faults = event.result.findings;
    for (const CoreMask& core : cores_) {
        if (core.call.site == nullptr) continue;
        const bool overran = std::ranges::any_of(faults, [&](const Finding& fault) {
            return is_overrun(fault) && !fault.sites.empty() && fault.sites.front().core == core.id.name();
        });
        if (const std::optional<std::string> mistake = mistake_on(core.id, nullptr)) {
            warn(use_on(core.id), *mistake);
        } else if (overran && inherits(core.id)) {
            warn(use_on(core.id), "goes too far");
        }
    }
    if (suspects_.empty()) return;
    std::vector<Finding> found = findings_.all();
    found.insert(found.end(), faults.begin(), faults.end());
    for (const Suspect& suspect : suspects_) {
        for (const Finding& finding : found) {
            const bool unwritten = finding.kind == FindingKind::Uninitialized && starts_on_chip(finding);
            if ((is_overrun(finding) || (unwritten && suspect.use.counts)) && names_any(finding, suspect.own)) {
                warn(suspect.use, "goes too far");
            } else if (unwritten && names_any(finding, suspect.readers)) {
                warn(suspect.use, "may leave bytes unwritten that are then read");
            }
        }
    }
}

void MaskUseCheck::warn(const Use& use, std::string_view what) {
    findings_.add({"mask", use.site}, 1, [&] {
        const std::string_view advice = use.counts && use.mask_site == nullptr
                                            ? "call SetMaskNorm() once the calls that count are done"
                                            : "first set the mode and the mask that this call needs";
        Finding finding{
            FindingKind::StaleState,
            Severity::Warning,
            fmt::format("the mask is in {} mode{}, so a vector call {}; {}", use.counts ? "counter" : "normal",
                        use.mask_site != nullptr ? " and holds what was last set" : "", what, advice),
            1,
            {finding_site({use.core, isa::Pipe::S}, use.site, "the call")}};
        for (const auto& [site, note] : {std::pair(use.mode_site, "sets the mode"), {use.mask_site, "sets the mask"}}) {
            if (site != nullptr) finding.sites.push_back(finding_site({use.core, isa::Pipe::S}, site, note));
        }
        return finding;
    });
}

}  // namespace davsim::model
