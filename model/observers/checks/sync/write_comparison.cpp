#include "model/observers/checks/sync/write_comparison.h"

#include <algorithm>
#include <utility>

namespace davsim::model {

void WriteComparison::Tally::add(const Conflict& conflict) {
    const Key key{conflict.earlier.site, conflict.later.site, conflict.memory_id().index, conflict.address,
                  conflict.bytes};
    const auto [place, is_new] = places.try_emplace(key, all.size());
    if (is_new) all.emplace_back(conflict, 0);
    ++all[place->second].second;
}

void WriteComparison::compare(const Conflict& writes, const Conflict::Access& last) {
    Started* other = nullptr;
    for (Started& started : under_way_[last.agent.index]) {
        if (started.epoch == last.epoch) other = &started;
    }
    auto alike = std::ranges::find_if(in_hand_, [&](const InHand& each) {
        const Conflict& conflict = each.dispute->conflict;
        return each.other == other && conflict.is_like(writes) && conflict.memory == writes.memory;
    });
    if (alike == in_hand_.end()) alike = in_hand_.insert(alike, {std::make_shared<Dispute>(Dispute{writes}), other});
    Dispute& dispute = *alike->dispute;
    const std::pair range(writes.address, writes.address + writes.bytes);
    if (dispute.ranges.empty() || dispute.ranges.back() != range) dispute.ranges.push_back(range);
    dispute.conflict.grow_by(writes);
}

void WriteComparison::excuse(const Conflict& conflict) { excused_.add(conflict); }

bool WriteComparison::found_unequal(const Conflict& conflict) const {
    const auto memory = unequal_.find(conflict.memory_id().index);
    return memory != unequal_.end() && memory->second.any_in(conflict.address, conflict.address + conflict.bytes);
}

void WriteComparison::operation_started(Agent agent, Epoch epoch) {
    Started started{epoch};
    for (const InHand& each : in_hand_) {
        sample_other(each, memory_of(*each.dispute));
        started.disputes.push_back(each.dispute);
    }
    in_hand_.clear();
    under_way_[agent.index].push_back(std::move(started));
}

void WriteComparison::operation_finished(PipeId id) {
    Fifo<Started>& started = under_way_[id.index()];
    for (const auto& dispute : started.front().disputes) sample(*dispute, memory_of(*dispute));
    started.pop_front();
}

void WriteComparison::scalar_accessed(uint64_t address, std::span<const std::byte> stored) {
    for (const InHand& each : in_hand_) {
        sample_other(each, memory_of(*each.dispute));
        sample(*each.dispute, [&](uint64_t at, std::span<std::byte> to) {
            for (std::byte& byte : to) byte = stored[(at++ - address) % stored.size()];
        });
    }
    in_hand_.clear();
}

void WriteComparison::keep_ub(CoreId core, uint64_t address, uint64_t bytes) {
    kept_ub_.resize(std::max(kept_ub_.size(), address + bytes));
    std::copy_n(memories_[core.index()]->at({isa::Space::UB}, address), bytes, &kept_ub_[address]);
}

void WriteComparison::vector_function_finished() {
    for (const InHand& each : in_hand_) {
        sample_other(each,
                     [&](uint64_t at, std::span<std::byte> to) { std::copy_n(&kept_ub_[at], to.size(), to.begin()); });
        sample(*each.dispute, memory_of(*each.dispute));
    }
    in_hand_.clear();
}

WriteComparison::Source WriteComparison::memory_of(const Dispute& dispute) const {
    return [this, &conflict = dispute.conflict](uint64_t address, std::span<std::byte> to) {
        std::copy_n(memories_[conflict.later.agent.core_index()]->at(conflict.memory, address), to.size(), to.begin());
    };
}

void WriteComparison::sample_other(const InHand& in_hand, const Source& source) {
    in_hand.other != nullptr ? in_hand.other->disputes.push_back(in_hand.dispute) : sample(*in_hand.dispute, source);
}

// The second sample settles it.
void WriteComparison::sample(Dispute& dispute, const Source& source) {
    Bytes bytes;
    for (const auto& [begin, end] : dispute.ranges) {
        bytes.resize(bytes.size() + (end - begin));
        source(begin, std::span(bytes).last(end - begin));
    }
    if (!dispute.first) {
        dispute.first = std::move(bytes);
    } else if (*dispute.first == bytes) {
        equal_.add(dispute.conflict);
    } else {
        for (const auto& [begin, end] : dispute.ranges)
            unequal_[dispute.conflict.memory_id().index].assign(begin, end, true);
        reports_.race(dispute.conflict);
    }
}

void WriteComparison::end_launch() {
    for (const auto& [conflict, count] : excused_.all) {
        if (found_unequal(conflict)) reports_.race(conflict, count);
    }
    for (const auto& [conflict, count] : equal_.all) {
        if (!found_unequal(conflict)) reports_.equal_writes(conflict, count);
    }
}

}  // namespace davsim::model
