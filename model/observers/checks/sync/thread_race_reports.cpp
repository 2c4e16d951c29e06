#include "model/observers/checks/sync/thread_race_reports.h"

#include "model/observers/checks/sync/race_reports.h"

namespace davsim::model {
namespace {

using ThreadRace = ThreadRaceReports::Race;

bool is_among_threads(const ThreadRace& race) { return race.earlier != 0 && race.later != 0; }

bool both_store(const Conflict& conflict) {
    return conflict.earlier.kind == AccessKind::Write && conflict.later.kind == AccessKind::Write;
}

// Which of two threads came first here says nothing about a card. So a read goes last, and otherwise the later line.
bool is_told_backwards(const ThreadRace& race) {
    const Conflict::Access &earlier = race.conflict.earlier, &later = race.conflict.later;
    if (!is_among_threads(race) && race.conflict.on_one_core()) return earlier.epoch > later.epoch;
    return std::pair(earlier.kind == AccessKind::Read, earlier.site->line) >
           std::pair(later.kind == AccessKind::Read, later.site->line);
}

std::string_view rule_of(const ThreadRace& race) {
    if (race.equal_values) return "equal stores of threads";
    if (!is_among_threads(race)) return "race of a thread and a pipe";
    return race.conflict.on_one_core() ? "race of threads" : "race of blocks";
}

std::string cure_of(const ThreadRace& race) {
    const Conflict& conflict = race.conflict;
    if (!is_among_threads(race)) return remedy_for(conflict, both_store(conflict));
    if (race.equal_values) return "both write the same values, so with this input the order does not matter";
    const bool in_block = conflict.on_one_core();
    std::string cure = conflict.earlier.site == conflict.later.site || both_store(conflict)
                           ? "give each thread its own bytes, update them atomically, or "
                           : "";
    cure += in_block ? "put asc_syncthreads() between them"
                     : "split the work into two launches, since asc_syncthreads() orders only one block";
    if (race.lacks_fence) {
        cure += fmt::format("; a flag orders them only if asc_threadfence{}() comes before it is set",
                            in_block ? "_block" : "");
    }
    return cure;
}

}  // namespace

void ThreadRaceReports::add(const Race& race) {
    const Excuse excuse = excuse_for(race);
    Race told = race;
    if (is_told_backwards(race)) {
        std::swap(told.conflict.earlier, told.conflict.later);
        std::swap(told.earlier, told.later);
    }
    const Findings::Key key{rule_of(told), told.conflict.earlier.site, told.conflict.later.site};
    const auto [place, is_new] = places_.try_emplace({key, excuse}, held_.size());
    if (is_new) held_.push_back({key, excuse, describe(told), told.conflict.occasions()});
    ++held_[place->second].finding.count;
}

ThreadRaceReports::Excuse ThreadRaceReports::excuse_for(const Race& race) const {
    const Conflict& conflict = race.conflict;
    if (!is_among_threads(race)) {
        const Agent pipe = (race.earlier == 0 ? conflict.earlier : conflict.later).agent;
        const bool may_be_message = conflict.memory.space == isa::Space::UB && pipe.pipe_id().pipe == isa::Pipe::S;
        return may_be_message ? Excuse::Mailbox : Excuse::None;
    }
    const bool later_reads = conflict.later.kind == AccessKind::Read;
    if (!later_reads && conflict.earlier.kind != AccessKind::Read) return Excuse::None;
    return order_.stamp_of(later_reads ? race.earlier : race.later).role == Role::Flag ? Excuse::Peek : Excuse::None;
}

void ThreadRaceReports::end_launch() {
    for (const Held& held : held_) {
        if (held.excuse == Excuse::Peek && peeks_.contains(held.key.second)) continue;
        if (held.excuse == Excuse::Mailbox && uses_mailbox_) continue;
        findings_.add(held.key, held.occasions, held.finding.count, [&] { return held.finding; });
    }
}

Finding ThreadRaceReports::describe(const Race& race) const {
    const Conflict& conflict = race.conflict;
    const auto who = [&](const Conflict::Access& access, ThreadAccess thread) {
        if (thread != 0) return order_.thread_of(thread);
        const PipeId id = access.agent.pipe_id();
        return fmt::format("{}{}", name_of(id.pipe), conflict.on_one_core() ? "" : " of " + id.core.name());
    };
    const auto site_of = [](const Conflict::Access& access) {
        return finding_site(access.agent.pipe_id(), access.site, verb_of(access.kind));
    };
    return {FindingKind::Race,
            race.equal_values ? Severity::Warning : Severity::Error,
            fmt::format("{} {} {}, {} {} them{}, and nothing orders the two; {}", who(conflict.earlier, race.earlier),
                        verb_of(conflict.earlier.kind),
                        describe_bytes(gm_, conflict.memory.space, conflict.address, conflict.bytes),
                        who(conflict.later, race.later), verb_of(conflict.later.kind),
                        both_store(conflict) ? " too" : "", cure_of(race)),
            0,
            {site_of(conflict.earlier), site_of(conflict.later)}};
}

}  // namespace davsim::model
