#include "model/observers/checks/hosts/stream_order.h"

#include <fmt/core.h>

namespace davsim::model {
namespace {

struct UseBy {
    const StreamWork& work;
    const BufferUse& use;

    bool frees() const { return work.kind == StreamWork::Kind::Free; }
    bool is_host() const { return work.id.stream == kHostStream; }
    const char* verb() const { return frees() ? "frees" : verb_of(use.kind); }
};

bool need_order(const UseBy& one, const UseBy& other) {
    if (one.frees() || other.frees()) return true;
    if (one.use.kind == AccessKind::Poll || other.use.kind == AccessKind::Poll) return false;
    return one.use.kind != other.use.kind || one.use.kind == AccessKind::Write;
}

// A line stands for all its accesses, so it is enough that some came before the flag and some after the poll.
bool is_handed_over(const UseBy& from, const UseBy& to) {
    return std::ranges::any_of(to.work.handovers, [&](const auto& entry) {
        const StreamWork::Handover& handover = entry.second;
        if (handover.acquired > to.use.last) return false;
        if (handover.from.number == from.work.id.number) return from.use.first <= handover.released;
        return handover.before.covers(from.work.id);
    });
}

// `first` was submitted first.
Finding describe_conflict(const UseBy& first, const UseBy& second, AddressRange range) {
    const std::string bytes = first.use.buffer.describe(range);
    Finding finding{FindingKind::Race, Severity::Error, "", 1, {}};
    if (second.is_host()) {
        finding.kind = FindingKind::HostAccess;
        finding.message = fmt::format(
            "{0} {1} {2}, but {3}, which {4} them, may still be queued or running; {0} waits for no stream, so call "
            "aclrtSynchronizeStream first",
            second.work.name, second.verb(), bytes, first.work.name, first.verb());
    } else {
        finding.message = fmt::format(
            "{} {} {}, {} on another stream {} them, and nothing orders the two; use one stream, or call "
            "aclrtRecordEvent after the first and aclrtStreamWaitEvent before the second",
            first.work.name, first.verb(), bytes, second.work.name, second.verb());
    }
    add_sites(finding, first.work, first.use);
    add_sites(finding, second.work, second.use);
    return finding;
}

}  // namespace

std::shared_ptr<StreamWork> StreamOrder::submit(StreamId stream, StreamWork what) {
    what.id = {stream, ++submitted_};
    unfinished_[submitted_] = what.after = clocks_[kHostStream];
    return std::make_shared<StreamWork>(std::move(what));
}

void StreamOrder::start(const std::shared_ptr<StreamWork>& work) {
    work->after.learn(clocks_[work->id.stream]);
    for (BufferUse& use : work->uses) use.first = use.last = ++ticks_;
    running_.push_back(work);
}

template <typename Visit>
void StreamOrder::for_each_unordered(const StreamWork& work, const BufferUse& use, bool only_writes,
                                     Visit visit) const {
    const auto buffer = buffers_.find(use.buffer.address);
    if (buffer == buffers_.end()) return;
    for (const auto& [key, uses] : buffer->second) {
        if (key.first == work.id.stream || (only_writes && !key.second)) continue;
        for (auto past = uses.rbegin(); past != uses.rend() && !work.after.covers(past->work->id); ++past) {
            if (visit(UseBy{*past->work, *past->use})) break;
        }
    }
}

std::vector<Finding> StreamOrder::finish(const std::shared_ptr<StreamWork>& work) {
    std::erase(running_, work);
    unfinished_.erase(work->id.number);
    find_handovers(*work, *work, std::nullopt);

    std::vector<Finding> findings;
    for (const BufferUse& use : work->uses) {
        const UseBy mine{*work, use};
        for_each_unordered(*work, use, !use.writes(), [&](const UseBy& other) {
            if (!need_order(mine, other) || is_handed_over(other, mine) || is_handed_over(mine, other)) return false;
            const std::optional<AddressRange> common = use.bytes.first_common(other.use.bytes);
            if (!common) return false;
            const bool is_later = work->id.number > other.work.id.number;
            findings.push_back(describe_conflict(is_later ? other : mine, is_later ? mine : other, *common));
            return true;
        });
    }

    StreamClock& clock = clocks_[work->id.stream] = work->after;
    clock.learn(work->id);
    for (const auto& [number, handover] : work->handovers) {
        clock.learn(handover.before);
        clock.learn(handover.from);
    }
    // What the host does at once can only meet work that it has submitted before.
    if (work->id.stream == kHostStream && unfinished_.empty()) return findings;
    for (const BufferUse& use : work->uses)
        buffers_[use.buffer.address][{work->id.stream, use.writes()}].push_back({work, &use});
    return findings;
}

// `work` has waited for `poller` since `acquired`, or is `poller` itself.
void StreamOrder::find_handovers(StreamWork& work, const StreamWork& poller, std::optional<Tick> acquired) const {
    for (const BufferUse& poll : poller.uses) {
        if (!poll.may_wait()) continue;
        const auto take = [&](const UseBy& writer) {
            if (writer.use.first > poll.last || !poll.bytes.first_common(writer.use.bytes)) return false;
            const Tick since = acquired.value_or(poll.first);
            const auto [entry, is_new] = work.handovers.try_emplace(
                writer.work.id.number, StreamWork::Handover{writer.work.id, writer.work.after, 0, since});
            entry->second.released = std::max(entry->second.released, writer.use.last);
            if (is_new) find_handovers(work, writer.work, since);
            return false;
        };
        for_each_unordered(poller, poll, /*only_writes=*/true, take);
        for (const auto& other : running_) {
            for (const BufferUse& use : other->uses) {
                if (other.get() != &poller && use.writes()) take({*other, use});
            }
        }
    }
}

StreamClock StreamOrder::clock_of_all() const {
    StreamClock all;
    for (const auto& [stream, clock] : clocks_) all.learn(clock);
    return all;
}

// The free itself stays, for work that is still waiting for an event.
void StreamOrder::forget(const HostBuffer& freed) {
    if (const auto buffer = buffers_.find(freed.address); buffer != buffers_.end())
        std::erase_if(buffer->second, [](const auto& entry) { return entry.first.first != kHostStream; });
}

void StreamOrder::learn(StreamId stream, const StreamClock& clock) {
    clocks_[stream].learn(clock);
    if (stream == kHostStream) drop_settled();
}

// What all work to come is ordered after can be in no more conflicts.
void StreamOrder::drop_settled() {
    const StreamClock& settled = unfinished_.empty() ? clocks_[kHostStream] : unfinished_.begin()->second;
    for (auto& [address, streams] : buffers_) {
        for (auto& [key, uses] : streams) {
            while (!uses.empty() && settled.covers(uses.front().work->id)) uses.pop_front();
        }
        std::erase_if(streams, [](const auto& entry) { return entry.second.empty(); });
    }
    std::erase_if(buffers_, [](const auto& entry) { return entry.second.empty(); });
    // Or the clocks would grow with every stream that there has ever been.
    if (buffers_.empty() && unfinished_.empty()) clocks_.clear();
}

}  // namespace davsim::model
