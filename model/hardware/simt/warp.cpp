#include "model/hardware/simt/warp.h"

#include <algorithm>
#include <cstring>

#include "isa/threads/operations.h"

namespace davsim::model {
namespace {

// One warp of one core advances at a time, so all share these, which thus stay in the host's cache.
struct WarpScratch {
    // Threads that have diverged make more instructions than any one of them has entries.
    static constexpr size_t kMostInstructions = 2 * Warp::kStretch;
    using ByLane = std::array<uint64_t, isa::kWarpLanes>;

    std::array<std::array<TraceEntry, Warp::kStretch + 1>, isa::kWarpLanes> traces;
    std::array<WarpInstruction, kMostInstructions> instructions;
    std::array<ByLane, kMostInstructions> addresses, values;
};
WarpScratch warp_scratch;

// Only for the host's speed. Run one by one, threads would wait out each miss of a gather in turn. So wherever one has
// used a loaded index, the threads that follow are taken to use the indices beside it.
void prefetch_gathers(const GlobalMemory& gm, std::span<const TraceEntry> trace, uint32_t followers) {
    for (size_t at = 1; at < trace.size(); ++at) {
        const TraceEntry &index = trace[at - 1], &access = trace[at];
        const uint64_t width = index.form.bytes;
        if ((access.form.flags & isa::kAccessDependent) == 0 || access.form.space != isa::Space::GM ||
            index.form.action != WarpAction::Load || index.form.space != isa::Space::GM || (width != 4 && width != 8))
            continue;
        if (!gm.find(index.address)->holds(index.address, width * (followers + 1))) continue;
        const std::byte* const indices = gm.at(index.address);
        const auto index_of = [&](uint32_t follower) {
            uint32_t low = 0;
            std::memcpy(&low, indices + follower * width, sizeof low);
            return uint64_t{low};
        };
        const uint64_t table = reinterpret_cast<uint64_t>(gm.at(access.address)) - index_of(0) * access.form.bytes;
        for (uint32_t follower = 1; follower <= followers; ++follower)
            __builtin_prefetch(reinterpret_cast<const void*>(table + index_of(follower) * access.form.bytes));
    }
}

}  // namespace

void Warp::start(uint32_t index, uint32_t threads) {
    index_ = index;
    lanes_ = ~LaneMask{0} >> (isa::kWarpLanes - threads);
    returned_ = ended_ = waiting_ = at_barrier_ = 0;
    arrivals_.clear();
    each_lane_of(lanes_, [&](uint32_t lane) {
        Thread& thread = threads_[lane];
        thread.context.stack.place = nullptr;
        thread.context.calls.clear();
        thread.context.position = TraceEntry::kOutermost;
        thread.context.polled_address = ~uint64_t{0};
        thread.ahead.clear();
        thread.merged = 0;
    });
}

std::span<const WarpInstruction> Warp::advance(ThreadRunner& runner, Cycles now) {
    const LaneMask open = lanes_ & ~ended_ & ~at_barrier_;
    Traces traces;
    run_threads(runner, now, traces);
    const size_t count = merge(traces);
    keep_rest(traces, open);
    return std::span(warp_scratch.instructions).first(count);
}

void Warp::run_threads(ThreadRunner& runner, Cycles now, Traces& traces) {
    each_lane_of(lanes_ & ~ended_ & ~at_barrier_, [&](uint32_t lane) {
        Thread& thread = threads_[lane];
        const LaneMask bit = LaneMask{1} << lane;
        const std::span ahead = std::span(thread.ahead).subspan(thread.merged);
        if (((returned_ | waiting_) & bit) != 0 || ahead.size() > kStretch / 2) {
            traces.next[lane] = ahead.data();
            traces.end[lane] = ahead.data() + ahead.size();
            return;
        }
        TraceEntry* const first = warp_scratch.traces[lane].data();
        TraceEntry* end = std::ranges::copy(ahead, first).out;
        const auto stop = runner.run(index_ * isa::kWarpLanes + lane, thread.context, now, end, first + kStretch);
        if (stop == ThreadRunner::Stop::Ended) returned_ |= bit;
        if (stop == ThreadRunner::Stop::Waits) waiting_ |= bit;
        traces.next[lane] = first;
        traces.end[lane] = end;
        if (traces.fresh == 0) prefetch_gathers(runner.gm(), {first, end}, isa::kWarpLanes - 1 - lane);
        traces.fresh |= bit;
    });
}

// The threads that make the next instruction, or none if that hangs on what some thread has yet to do.
LaneMask Warp::leaders(const Traces& traces) {
    TraceEntry lead{.position = ~uint64_t{0}, .origin = nullptr, .address = 0, .value = 0, .form = {}};
    LaneMask lanes = 0;
    for (LaneMask left = lanes_ & ~ended_ & ~at_barrier_; left != 0; left &= left - 1) {
        const int lane = std::countr_zero(left);
        const LaneMask bit = LaneMask{1} << lane;
        const TraceEntry* entry = traces.next[lane];
        if (entry == traces.end[lane]) {
            if ((returned_ & bit) == 0) return 0;
            ended_ |= bit;
        } else if (entry->position == lead.position) {
            if (entry->origin == lead.origin && entry->form == lead.form) lanes |= bit;
        } else if (entry->position < lead.position) {
            lead = *entry;
            lanes = bit;
        }
    }
    return lanes;
}

size_t Warp::merge(Traces& traces) {
    size_t count = 0;
    while (count < WarpScratch::kMostInstructions) {
        const LaneMask lanes = leaders(traces);
        if (lanes == 0) break;
        const TraceEntry& lead = *traces.next[std::countr_zero(lanes)];
        const TraceEntry::Form form = lead.form;
        if (form.waits) meet(traces, lanes);
        uint64_t* const addresses = warp_scratch.addresses[count].data();
        uint64_t* const values = warp_scratch.values[count].data();
        each_lane_of(lanes, [&](uint32_t lane) {
            const TraceEntry& entry = *traces.next[lane]++;
            addresses[lane] = entry.address;
            values[lane] = entry.value;
        });
        if (form.only_meets) continue;
        const auto* step = form.action == WarpAction::Step ? static_cast<const isa::ThreadStep*>(lead.origin) : nullptr;
        const isa::Site* site = step != nullptr ? step->site : static_cast<const isa::Site*>(lead.origin);
        warp_scratch.instructions[count++] = {site,       step,       lanes,     form.action, form.space,
                                              form.bytes, form.flags, addresses, values};
    }
    return count;
}

void Warp::meet(const Traces& traces, LaneMask lanes) {
    const TraceEntry& lead = *traces.next[std::countr_zero(lanes)];
    const auto* site = static_cast<const isa::Site*>(lead.origin);
    if (lead.form.action == WarpAction::Barrier) {
        at_barrier_ |= lanes;
        arrivals_.push_back({site, index_, lanes});
        return;
    }
    waiting_ &= ~lanes;
    if (lead.form.action != WarpAction::Exchange) return;

    std::array<isa::LaneOperands, isa::kWarpLanes> operands{};
    each_lane_of(lanes, [&](uint32_t lane) {
        const TraceEntry& entry = *traces.next[lane];
        operands[lane] = {entry.value, static_cast<uint32_t>(entry.address),
                          static_cast<uint32_t>(entry.address >> 32)};
    });
    try {
        const auto results = warp_results(static_cast<isa::WarpOp>(lead.form.warp_op), lead.form.type, lanes, operands);
        each_lane_of(lanes, [&](uint32_t lane) { threads_[lane].context.result = results[lane]; });
    } catch (const isa::Fault& fault) {
        throw ThreadFault({fault.kind, fmt::format("in warp {}, {}", index_, fault.what())}, site);
    }
}

void Warp::keep_rest(const Traces& traces, LaneMask lanes) {
    each_lane_of(lanes, [&](uint32_t lane) {
        Thread& thread = threads_[lane];
        if (traces.next[lane] == traces.end[lane]) {
            // Few threads are ahead at a time, so none keeps the memory for it.
            if (!thread.ahead.empty()) thread.ahead = std::vector<TraceEntry>();
            thread.merged = 0;
        } else if ((traces.fresh >> lane & 1) != 0) {
            thread.ahead.assign(traces.next[lane], traces.end[lane]);
            thread.merged = 0;
        } else {
            thread.merged = traces.next[lane] - thread.ahead.data();
        }
    });
}

void Warp::pass_barrier(std::vector<BarrierReleased::Arrival>& arrivals) {
    arrivals.insert(arrivals.end(), arrivals_.begin(), arrivals_.end());
    arrivals_.clear();
    waiting_ &= ~std::exchange(at_barrier_, 0);
}

}  // namespace davsim::model
