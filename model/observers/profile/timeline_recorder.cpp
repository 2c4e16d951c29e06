#include "model/observers/profile/timeline_recorder.h"

#include <algorithm>
#include <span>

namespace davsim::model {

const Signal* last_of(const Signals& signals) {
    const auto last = std::ranges::max_element(signals, {}, [](const SignalHandle& signal) { return signal->cycle; });
    return last != signals.end() ? last->get() : nullptr;
}

void TimelineRecorder::start_block(const CoreId& core, uint32_t block) {
    if (!first_cluster_ || block == 0) first_cluster_ = core.cluster;
    cores_[core.index()].block = block;
}

template <typename SpanOrArrow>
void TimelineRecorder::record(Cycles now, PipeId pipe, const SpanOrArrow& event) {
    Core& core = cores_[pipe.core.index()];
    if (!core.is_cut && ++core.events > (is_in_first_cluster(pipe.core) ? kEventsInFirstCluster : kEventsElsewhere))
        cut(pipe.core, now);
    Pipe& own = pipes_[pipe.index()];
    if (!core.is_cut) return publish(own, event);
    if (own.last.capacity() == 0) own.last.set_capacity(kLastEvents);
    own.last.push_back({event, own.late_spans_end});
    if constexpr (std::is_same_v<SpanOrArrow, Span>) own.late_spans_end = std::max(own.late_spans_end, event.end);
}

void TimelineRecorder::cut(CoreId core, Cycles now) {
    cores_[core.index()].is_cut = true;
    for (uint32_t slot = 0; slot < PipeId::kPerCore; ++slot)
        pipes_[core.index() * PipeId::kPerCore + slot].timeline.spans_end = now;
}

void TimelineRecorder::publish(Pipe& pipe, const Event& event) {
    const Span* span = std::get_if<Span>(&event);
    span != nullptr ? pipe.timeline.spans.push_back(*span) : arrows_.push_back(std::get<Arrow>(event));
}

void TimelineRecorder::add(Cycles now, PipeId pipe, const Span& span) { record(now, pipe, span); }

void TimelineRecorder::add_set(Cycles now, const Signal& signal, const Set& what, uint32_t instruction) {
    if (signal.slot >= sets_.size()) sets_.resize(signal.slot + 1);
    SentSet& sent = sets_[signal.slot];
    // The release of a lock is meant for no one wait.
    sent = {
        signal.from, {signal.cycle, signal.cycle, instruction, false}, !std::holds_alternative<BufferTicket>(what), {}};
    if (std::holds_alternative<Flag>(what)) sent.only_in_block = cores_[signal.from.core.index()].block;
    record(now, signal.from, sent.span);
}

void TimelineRecorder::add_wait(Cycles now, PipeId pipe, uint32_t instruction, const Signals& signals,
                                bool has_held_up) {
    for (const SignalHandle& signal : signals) sets_[signal->slot].awaits_taker = false;
    const Signal* last = last_of(signals);
    if (last == nullptr || (last->from == pipe && !has_held_up)) return;
    const uint32_t set = sets_[last->slot].span.instruction;
    record(now, pipe, Arrow{last->from.index(), pipe.index(), last->cycle, now, set, instruction});
}

void TimelineRecorder::fail(Cycles end) {
    const size_t first_late_arrow = arrows_.size();
    for (Pipe& pipe : pipes_) {
        PipeTimeline& timeline = pipe.timeline;
        for (const LateEvent& late : pipe.last) publish(pipe, late.event);
        if (const Cycles lost_until = pipe.last.empty() ? 0 : pipe.last.front().earlier_spans_end) {
            timeline.spans_resume = std::min(lost_until, end);
        } else {
            timeline.spans_end.reset();
        }
        std::erase_if(timeline.spans, [&](const Span& span) { return span.start > end; });
        for (Span& span : timeline.spans) span.end = std::min(span.end, end);
    }
    for (const Arrow& arrow : std::span(arrows_).subspan(first_late_arrow))
        restore(arrow.from_pipe, {arrow.from, arrow.from, arrow.set, false});
    list_untaken_sets(end);
}

void TimelineRecorder::list_untaken_sets(Cycles end) {
    std::erase_if(sets_, [&](const SentSet& sent) {
        const uint32_t block = cores_[sent.pipe.core.index()].block;
        return !sent.awaits_taker || sent.span.end > end || sent.only_in_block.value_or(block) != block;
    });
    std::ranges::sort(sets_, std::greater(),
                      [](const SentSet& sent) { return std::pair(sent.span.end, sent.span.instruction); });
    for (const SentSet& sent : sets_) {
        std::vector<Span>& untaken = of(sent.pipe).untaken_sets;
        if (untaken.size() == kUntakenSets) continue;
        untaken.insert(untaken.begin(), sent.span);
        restore(sent.pipe.index(), sent.span);
    }
}

void TimelineRecorder::leave_waiting(PipeId pipe, const Span& wait) {
    of(pipe).spans.push_back(wait);
    of(pipe).waits_at = wait.instruction;
}

// Work and waits are in the order of their ends.
void TimelineRecorder::restore(uint32_t pipe, const Span& span) {
    std::vector<Span>& spans = pipes_[pipe].timeline.spans;
    if (std::find(spans.rbegin(), spans.rend(), span) != spans.rend()) return;
    const auto is_later = [&](const Span& other) { return other.end > span.end && other.end > other.start; };
    spans.insert(std::ranges::find_if(spans, is_later), span);
}

}  // namespace davsim::model
