#include "model/observers/checks/sync/shared_lines.h"

#include <algorithm>
#include <utility>

#include "model/observers/checks/memory_id.h"

namespace davsim::model {

template <typename Visit>
void SharedLines::for_each_stored(uint64_t line, Agent agent, Visit visit) {
    const uint64_t start = line * line_bytes_;
    const Storer storer = storer_of(agent);
    stored_.for_each(start, start + line_bytes_, [&](uint64_t begin, uint64_t end, std::span<const Stored> list) {
        const auto own = std::ranges::lower_bound(list, storer, {}, &Stored::storer);
        if (own != list.end() && own->storer == storer) visit(begin - start, end - start, own->epoch);
    });
}

void SharedLines::share(uint64_t line, Storer first) {
    stored_alone_.for_each(line * line_bytes_, (line + 1) * line_bytes_, [&](uint64_t begin, uint64_t end, auto epoch) {
        stored_.assign(begin, end, std::array{Stored{first, epoch.front()}});
    });
    lines_[line].is_shared = true;
}

void SharedLines::store(const Actor& actor, uint64_t address, uint64_t bytes,
                        const std::function<bool(uint32_t)>& holds) {
    const Storer own = storer_of(actor.agent);
    const uint64_t line = address / line_bytes_;
    const Store mine{actor.agent, actor.epoch, actor.site};
    Line& state = lines_[line];
    const Store last = std::exchange(state.last, mine);
    if (!state.is_shared) {
        if (last.epoch == 0 || last.agent.shares_core_with(mine.agent))
            return stored_alone_.assign(address, address + bytes, {&actor.epoch, 1});
        share(line, storer_of(last.agent));
    }

    stored_.edit(address, address + bytes, [&](ListMap<Stored>::Buffer& list) {
        auto entry = std::ranges::lower_bound(list, own, {}, &Stored::storer);
        if (entry == list.end() || entry->storer != own) entry = list.insert(entry, {own});
        entry->epoch = actor.epoch;
    });
    if (last.agent.shares_core_with(mine.agent)) return;
    if (actor.known.covers(last.agent, last.epoch)) {
        if (holds(last.agent.core_index())) report(Severity::Warning, {last, mine, address, bytes});
        return;
    }

    const auto [place, is_new] = places_.try_emplace({line, storer_of(last.agent), own}, suspects_.size());
    if (is_new) {
        suspects_.push_back({last, mine, address, bytes});
        unordered_.resize(suspects_.size() * line_bytes_);
    }
    const auto unordered = unordered_.begin() + static_cast<ptrdiff_t>(place->second * line_bytes_);
    for_each_stored(line, last.agent, [&](ptrdiff_t begin, ptrdiff_t end, Epoch epoch) {
        if (!actor.known.covers(last.agent, epoch)) std::fill(unordered + begin, unordered + end, true);
    });
}

// A byte that one of two cores stores with no order, and that the other never stores, may be lost.
void SharedLines::end_launch() {
    std::vector<Epoch> first, second;
    auto unordered = unordered_.begin();
    for (const Suspects& each : suspects_) {
        const auto spread = [&](Agent agent, std::vector<Epoch>& epochs) {
            epochs.assign(line_bytes_, 0);
            for_each_stored(each.address / line_bytes_, agent, [&](uint64_t begin, uint64_t end, Epoch epoch) {
                std::fill_n(&epochs[begin], end - begin, epoch);
            });
        };
        spread(each.first.agent, first);
        spread(each.second.agent, second);
        bool may_be_lost = false;
        for (uint64_t byte = 0; byte < line_bytes_; ++byte)
            may_be_lost |= *unordered++ ? second[byte] == 0 : second[byte] >= each.second.epoch && first[byte] == 0;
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
