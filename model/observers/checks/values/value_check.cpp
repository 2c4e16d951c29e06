#include "model/observers/checks/values/value_check.h"

#include <utility>

namespace davsim::model {
namespace {

using isa::ValueUse;

// The shadow of a block that has ended will end too. One that was stopped may be in a loop with no end.
constexpr uint64_t kRoundsIfEnded = uint64_t{1} << 32;
constexpr uint64_t kRoundsIfStopped = uint64_t{1} << 20;

const char* role_of(ValueUse use) {
    switch (use) {
        case ValueUse::Transfer: return "an address, a length or a count of an instruction";
        case ValueUse::ScalarAddress: return "the address of a scalar access";
        case ValueUse::LoopBound: return "how often a loop repeats";
        case ValueUse::Branch: return "a branch";
        case ValueUse::Operand: return "an operand of an instruction";
        case ValueUse::Stored: return "a value that scalar code stores";
    }
    return "a result";
}

}  // namespace

ValueCheck::ValueCheck(const CheckContext& context)
    : gm_(context.gm), findings_(context.findings), chosen_(context.chosen), shadows_(context.cores()) {}

void ValueCheck::on(const ValueNoted& event) {
    Shadow& shadow = shadows_[event.core.index()];
    const auto& words = event.words;
    switch (static_cast<isa::ValueNote>(event.note)) {
        case isa::ValueNote::Shadow: shadow = {reinterpret_cast<isa::ShadowProgram>(words[0]), words[1], {}}; break;
        case isa::ValueNote::Word:
            shadow.inputs.add(BlockInputs::kNoAddress, std::as_bytes(std::span(&words[0], 1)));
            break;
        case isa::ValueNote::Read:
            shadow.inputs.add(words[0], {reinterpret_cast<const std::byte*>(words[1]), words[2]});
            break;
    }
}

void ValueCheck::on(const BlockEnded& event) { check_block(event.core, kRoundsIfEnded); }

// A wrapped address is a likely cause of the fault that stopped a block.
void ValueCheck::on(const LaunchEnded&) {
    for (uint32_t core = 0; core < shadows_.size(); ++core) check_block(CoreId::at(core), kRoundsIfStopped);
}

void ValueCheck::check_block(CoreId core, uint64_t rounds) {
    Shadow shadow = std::exchange(shadows_[core.index()], {});
    if (shadow.program == nullptr) return;
    const PipeId pipe{core, isa::Pipe::S};
    run_shadow(shadow, gm_, rounds, [&](const BadUse& bad) {
        isa::grade_of(bad.tag) == isa::Grade::Unset ? report_unset(pipe, bad) : report_wrap(pipe, bad);
    });
}

void ValueCheck::report_wrap(PipeId pipe, const BadUse& bad) {
    const Wrap* wrap = bad.origins.wrap(bad.tag);
    // A table of 256 entries is indexed by a value's low byte.
    const bool looks_up = wrap != nullptr && wrap->bits == 8 && bad.use == ValueUse::ScalarAddress;
    if (!chosen_.overflow || looks_up) return;
    findings_.add({"wrap", wrap != nullptr ? wrap->site : bad.site}, 1, [&] {
        Finding finding{FindingKind::Overflow,
                        Severity::Warning,
                        fmt::format("{}; that decides {}, so use a wider type or keep the value in range",
                                    wrap != nullptr ? wrap->describe() : "an integer wraps", role_of(bad.use)),
                        1,
                        {}};
        if (wrap != nullptr) finding.sites.push_back(finding_site(pipe, wrap->site, "wraps"));
        finding.sites.push_back(finding_site(pipe, bad.site, "uses the result"));
        return finding;
    });
}

void ValueCheck::report_unset(PipeId pipe, const BadUse& bad) {
    if (!chosen_.uninitialized) return;
    const UnsetVariable* variable = bad.origins.variable(bad.tag);
    findings_.add({"unset variable", bad.site}, 1, [&] {
        Finding finding{FindingKind::Uninitialized,
                        Severity::Warning,
                        fmt::format("a variable or member that was never set decides {}; give it a value on every path",
                                    role_of(bad.use)),
                        1,
                        {finding_site(pipe, bad.site, "uses it")}};
        if (variable == nullptr) return finding;
        if (variable->first_arithmetic != nullptr)
            finding.sites.push_back(finding_site(pipe, variable->first_arithmetic, "computes with it"));
        finding.sites.push_back(finding_site(pipe, variable->declaration, "declares it, or the object that holds it"));
        return finding;
    });
}

}  // namespace davsim::model
