#include "model/observers/checks/sync/shared_lines.h"

#include <algorithm>
#include <utility>

#include "model/observers/checks/memory_id.h"

namespace davsim::model {

void SharedLines::store(const Actor& actor, uint64_t address, uint64_t bytes,
                        const std::function<bool(uint32_t)>& holds) {
    const Storer own = storer_of(address, actor.agent);
    const uint64_t offset = address % line_bytes_;
    std::fill_n(&stored_.try_emplace(own, line_bytes_).first->second[offset], bytes, actor.epoch);

    const Store mine{actor.agent, actor.epoch, actor.site};
    const Store last = std::exchange(last_stores_.try_emplace(address / line_bytes_, mine).first->second, mine);
    if (last.agent.shares_core_with(mine.agent)) return;
    if (actor.known.covers(last.agent, last.epoch)) {
        if (holds(last.agent.core_index())) report(Severity::Warning, {last, mine, address, bytes, {}});
        return;
    }

    const Storer other = storer_of(address, last.agent);
    const auto [place, is_new] = places_.try_emplace({other, own}, suspects_.size());
    if (is_new) suspects_.push_back({last, mine, address, bytes, std::vector<bool>(line_bytes_)});
    std::vector<bool>& unordered = suspects_[place->second].unordered;
    const std::vector<Epoch>& theirs = stored_.at(other);
    for (uint64_t byte = 0; byte < line_bytes_; ++byte) {
        if (!actor.known.covers(last.agent, theirs[byte])) unordered[byte] = true;
    }
}

// A byte that one of two cores stores with no order, and that the other never stores, may be lost.
void SharedLines::end_launch() {
    for (const Suspects& each : suspects_) {
        const std::vector<Epoch>& first = stored_.at(storer_of(each.address, each.first.agent));
        const std::vector<Epoch>& second = stored_.at(storer_of(each.address, each.second.agent));
        bool may_be_lost = false;
        for (uint64_t byte = 0; byte < line_bytes_; ++byte) {
            may_be_lost |=
                each.unordered[byte] ? second[byte] == 0 : second[byte] >= each.second.epoch && first[byte] == 0;
        }
        if (may_be_lost) report(Severity::Error, each);
    }
}

void SharedLines::report(Severity severity, const Suspects& suspects) {
    const bool ordered = severity == Severity::Warning;
    const Store &first = suspects.first, &second = suspects.second;
    const Findings::Occasions occasions{{{first.agent.pipe_id(), first.epoch}, {second.agent.pipe_id(), second.epoch}}};
    findings_.add({ordered ? "line still held" : "shared line", first.site, second.site}, occasions, 1, [&] {
        const bool in_turn = first.agent.core_index() == second.agent.core_index();
        return Finding{
            FindingKind::Race,
            severity,
            fmt::format("scalar code stores {0}, in a cache line that another {1} stores to as well{2}; each core "
                        "writes its whole line back, so one store may be lost; {3}give each {1} {4} bytes of its own",
                        describe_bytes(gm_, isa::Space::GM, suspects.address, suspects.bytes),
                        in_turn ? "block" : "core", ordered ? "" : ", and nothing orders the two",
                        ordered ? "put dcci after the first, or " : "", line_bytes_),
            1,
            {finding_site(first.agent.pipe_id(), first.site, "writes"),
             finding_site(second.agent.pipe_id(), second.site, "writes")}};
    });
}

}  // namespace davsim::model
