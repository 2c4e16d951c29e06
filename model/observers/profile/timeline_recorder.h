// Keeps a bounded part of what each pipe does: the start of the launch, and the latest events in case it fails.
#pragma once

#include <boost/circular_buffer.hpp>
#include <variant>

#include "model/base/events/command.h"
#include "model/base/events/signal.h"
#include "model/observers/profile/timeline.h"

namespace davsim::model {

// Its pipes are numbered by PipeId::index.
class TimelineRecorder {
public:
    // Cores mostly repeat one another, so the first cluster gets most of the room.
    static constexpr size_t kEventsInFirstCluster = 16'000, kEventsElsewhere = 600;
    static constexpr size_t kLastEvents = 64, kUntakenSets = 16;  // of each pipe

    explicit TimelineRecorder(size_t cores) : cores_(cores), pipes_(cores * PipeId::kPerCore) {}

    void start_block(const CoreId& core, uint32_t block);
    bool is_in_first_cluster(const CoreId& core) const { return core.cluster == first_cluster_; }

    void add(Cycles now, PipeId pipe, const Span& span);
    void add_set(Cycles now, const Signal& signal, const Set& what, uint32_t instruction);
    // After its span, if it has held its pipe up.
    void add_wait(Cycles now, PipeId pipe, uint32_t instruction, const Signals& signals, bool has_held_up);

    // The launch has failed. Brings in the last events, and drops what was yet to happen.
    void fail(Cycles end);
    // After `fail`: the pipe was held at this wait.
    void leave_waiting(PipeId pipe, const Span& wait);
    // Makes sure that the timeline has it.
    void restore(uint32_t pipe, const Span& span);

    PipeTimeline& of(PipeId pipe) { return pipes_[pipe.index()].timeline; }
    const std::vector<Arrow>& arrows() const { return arrows_; }

private:
    using Event = std::variant<Span, Arrow>;

    struct Core {
        size_t events = 0;
        bool is_cut = false;
        uint32_t block = 0;
    };

    // Each has what a failure would need if it were the oldest left, so that none is read before then.
    struct LateEvent {
        Event event;
        Cycles earlier_spans_end;  // of those since the cut, or 0
    };

    struct Pipe {
        boost::circular_buffer<LateEvent> last;  // since its core was cut short
        Cycles late_spans_end = 0;
        PipeTimeline timeline;
    };

    struct SentSet {
        PipeId pipe = {};
        Span span = {};
        bool awaits_taker = false;
        std::optional<uint32_t> only_in_block;  // a core's own flags end with its block
    };

    template <typename SpanOrArrow>
    void record(Cycles now, PipeId pipe, const SpanOrArrow& event);
    void cut(CoreId core, Cycles now);
    void publish(Pipe& pipe, const Event& event);
    void list_untaken_sets(Cycles end);

    std::optional<uint32_t> first_cluster_;
    std::vector<Core> cores_;
    std::vector<Pipe> pipes_;
    std::vector<Arrow> arrows_;
    std::vector<SentSet> sets_;  // by their signals' slots
};

// Of several that a wait needs, the last to come stands for them all.
const Signal* last_of(const Signals& signals);

}  // namespace davsim::model
