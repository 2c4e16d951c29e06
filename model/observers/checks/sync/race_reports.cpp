#include "model/observers/checks/sync/race_reports.h"

#include <algorithm>
#include <array>

namespace davsim::model {
namespace {

std::pair<std::string, std::string> source_lines_of(const Conflict& conflict) {
    return std::minmax({source_key(conflict.earlier.site), source_key(conflict.later.site)});
}

}  // namespace

std::string remedy_for(const Conflict& conflict, bool both_write) {
    const PipeId first = conflict.earlier.agent.pipe_id(), second = conflict.later.agent.pipe_id();
    const std::string_view from = name_of(first.pipe), to = name_of(second.pipe);
    if (first.core != second.core) {
        return fmt::format(
            "{}order the cores with a cross-core flag: it must be set on the pipe of one access and waited for on the "
            "pipe of the other, since a wait holds back no pipe but its own",
            both_write ? "give each core its own bytes, or " : "");
    }
    if (!conflict.on_one_core()) {
        return "blocks that took turns on a core here may run at the same time on a card, so give each its own bytes, "
               "or split the work into two launches";
    }
    if (first.pipe == second.pipe) return fmt::format("put pipe_barrier(PIPE_{}) between them", from);
    const bool scalar = first.pipe == isa::Pipe::S || second.pipe == isa::Pipe::S;
    return fmt::format("put set_flag and wait_flag(PIPE_{}, PIPE_{}, id) between them{}", from, to,
                       scalar ? "; automatic synchronisation covers only tensor accessors on a vector core, and only "
                                "while --cce-auto-sync is on"
                              : "");
}

// Inferred to be safe: at each call, Sin and others store constants in UB for a vector function, with no flag.
bool RaceReports::is_high_level_calls_table(const Conflict& conflict) {
    const auto does = [&](isa::Pipe pipe, AccessKind kind) {
        return std::ranges::any_of(std::array{conflict.earlier, conflict.later}, [&](const Conflict::Access& access) {
            return access.agent.pipe_id().pipe == pipe && access.kind == kind && library_.keeps_own_state(access.site);
        });
    };
    return conflict.on_one_core() && does(isa::Pipe::S, AccessKind::Write) && does(isa::Pipe::V, AccessKind::Read);
}

// Null if there is none.
const isa::Site* RaceReports::dump_between(const Conflict& conflict) const {
    if (!conflict.on_one_core()) return nullptr;
    const uint32_t core = conflict.earlier.agent.core_index();
    const auto [first, last] = std::minmax(conflict.earlier.epoch, conflict.later.epoch);
    const auto dump = dumps_.upper_bound({core, first});
    return dump != dumps_.end() && dump->first < std::pair(core, last) ? dump->second : nullptr;
}

void RaceReports::race(const Conflict& conflict, uint64_t count) {
    if (is_high_level_calls_table(conflict)) return;
    if (dump_between(conflict) != nullptr) return add("race behind a dump", conflict, Harm::HiddenByDump, count);
    add(conflict.on_one_core() ? "race" : "race between cores", conflict, Harm::Certain, count);
}

void RaceReports::unguarded_accumulation(const Conflict& conflict) {
    add("accumulation under unit flags", conflict, Harm::AccumulatesUnderUnitFlags, 1);
}

void RaceReports::equal_writes(const Conflict& conflict, uint64_t count) {
    if (!racing_lines_.contains(source_lines_of(conflict))) add("equal writes", conflict, Harm::EqualBytes, count);
}

void RaceReports::add(std::string_view rule, const Conflict& conflict, Harm harm, uint64_t count) {
    if (conflict.memory.space != isa::Space::SSBuffer) return publish(rule, conflict, harm, count);
    const auto same = std::ranges::find_if(
        held_, [&](const Held& held) { return held.harm == harm && held.conflict.is_like(conflict); });
    (same != held_.end() ? *same : held_.emplace_back(rule, conflict, harm, 0)).count += count;
}

void RaceReports::release_scalar_buffers() {
    for (const Held& held : held_) publish(held.rule, held.conflict, held.harm, held.count);
}

void RaceReports::publish(std::string_view rule, Conflict conflict, Harm harm, uint64_t count) {
    // On one core the author thinks in program order, whichever access happened to come first.
    const bool swapped = conflict.on_one_core()
                             ? conflict.earlier.epoch > conflict.later.epoch
                             : conflict.earlier.kind == AccessKind::Read && conflict.later.kind != AccessKind::Read;
    if (swapped) std::swap(conflict.earlier, conflict.later);
    findings_.add({rule, conflict.earlier.site, conflict.later.site}, conflict.occasions(), count, [&] {
        const auto party = [](const Conflict::Access& access) {
            return Race::Party{access.agent.pipe_id(), access.site, access.kind};
        };
        found_.push_back({party(conflict.earlier), party(conflict.later), conflict.memory.space});
        if (harm == Harm::Certain) racing_lines_.insert(source_lines_of(conflict));
        return describe(conflict, harm);
    });
}

Finding RaceReports::describe(const Conflict& conflict, Harm harm) const {
    const PipeId first = conflict.earlier.agent.pipe_id(), second = conflict.later.agent.pipe_id();
    const auto who = [&](Agent agent) {
        const PipeId id = agent.pipe_id();
        if (conflict.on_one_core()) return std::string(name_of(id.pipe));
        return fmt::format("{} of {}", name_of(id.pipe),
                           first.core == second.core ? fmt::format("block {}", agent.block) : id.core.name());
    };
    const char* relief = "";
    if (harm == Harm::EqualBytes) relief = "both write the same values, so with this input the order does not matter; ";
    if (harm == Harm::AccumulatesUnderUnitFlags) {
        relief =
            "the manual wants a barrier after an Mmad of fewer than 10 fractals, though the vendor's operators leave "
            "it out under unit flags; ";
    }
    const char *first_verb = verb_of(conflict.earlier.kind), *second_verb = verb_of(conflict.later.kind);
    const bool both_write = conflict.earlier.kind == AccessKind::Write && conflict.later.kind == AccessKind::Write;
    const bool is_hidden = harm == Harm::HiddenByDump;
    Finding finding{
        FindingKind::Race,
        harm == Harm::Certain ? Severity::Error : Severity::Warning,
        fmt::format("{} {} {}, {} {} them{}, and {} orders the two; {}{}", who(conflict.earlier.agent), first_verb,
                    describe_bytes(gm_, conflict.memory.space, conflict.address, conflict.bytes),
                    who(conflict.later.agent), second_verb, both_write ? " too" : "",
                    is_hidden ? "only a dump" : "nothing", relief, remedy_for(conflict, both_write)),
        1,
        {finding_site(first, conflict.earlier.site, first_verb),
         finding_site(second, conflict.later.site, second_verb)}};
    if (is_hidden)
        finding.sites.push_back(finding_site({first.core, isa::Pipe::S}, dump_between(conflict), "the dump"));
    return finding;
}

}  // namespace davsim::model
