#include "model/observers/profile/profiler.h"

namespace davsim::model {
namespace {

using isa::Pipe;

// Cores mostly repeat one another, so the first cluster's timeline gets most of the room.
constexpr size_t kSpansInFirstCluster = 16'000, kSpansElsewhere = 600;

void keep_later(CauseChain& chain, const CauseChain& other) {
    if (other.end() > chain.end()) chain = other;
}

// Of several that a wait needs, the last to come stands for them all.
const Signal* last_of(const Signals& signals) {
    const auto last = std::ranges::max_element(signals, {}, [](const SignalHandle& signal) { return signal->cycle; });
    return last != signals.end() ? last->get() : nullptr;
}

// What holds up a pipe while this command stands at the head of its queue.
Stall stall_of(const Command& command, const Signals& signals) {
    const auto* wait = std::get_if<Wait>(&command.action);
    if (wait == nullptr)
        return std::holds_alternative<PipeBarrier>(command.action) ? Idleness::Barrier : Idleness::UnitFlag;
    if (std::holds_alternative<Counter>(*wait)) return Idleness::OtherCore;
    return signals.empty() ? Stall(Idleness::Barrier) : last_of(signals)->from.pipe;
}

// M and FIX hand results over by unit flags.
PipeId partner_of(PipeId pipe) { return {pipe.core, pipe.pipe == Pipe::M ? Pipe::FIX : Pipe::M}; }

}  // namespace

Profiler::Profiler(const Settings& settings, const GlobalMemory& gm, const Launch& launch, KnownAccesses& accesses)
    : settings_(settings),
      launch_(launch),
      tracks_(size_t{settings.clusters} * kCoresPerCluster * PipeId::kPerCore),
      cores_(size_t{settings.clusters} * kCoresPerCluster),
      workload_(settings, accesses),
      threads_(cores_.size(), gm, launch.threads.has_value()),
      accesses_(accesses) {}

Profiler::Track& Profiler::track_of(PipeId pipe) {
    std::unique_ptr<Track>& track = tracks_[pipe.index()];
    if (!track) track = std::make_unique<Track>();
    return *track;
}

Totals& Profiler::totals_of(PipeId pipe, uint32_t instruction) {
    std::vector<Totals>& all = track_of(pipe).instructions;
    if (instruction >= all.size()) all.resize(instruction + 1);
    return all[instruction];
}

bool Profiler::keeps_detail(CoreId core) {
    CoreTrack& track = cores_[core.index()];
    if (!track.spans_end && ++track.spans > (core.cluster == first_cluster_ ? kSpansInFirstCluster : kSpansElsewhere))
        track.spans_end = now_;
    return !track.spans_end;
}

// Up to now.
void Profiler::stall(PipeId pipe, uint32_t instruction, Stall cause) {
    Track& track = track_of(pipe);
    if (track.accounted >= now_) return;
    track.stalls[cause] += now_ - track.accounted;
    totals_of(pipe, instruction).stall_cycles += now_ - track.accounted;
    if (keeps_detail(pipe.core)) track.spans.push_back({track.accounted, now_, instruction, true});
    track.accounted = now_;
}

void Profiler::keep_busy(PipeId pipe, uint32_t instruction, Cycles done) {
    Track& track = track_of(pipe);
    totals_of(pipe, instruction).cycles += done - track.accounted;
    track.occupancy.add(track.accounted, done);
    track.accounted = done;
    if (keeps_detail(pipe.core)) track.spans.push_back({now_, done, instruction, false});
}

void Profiler::on(const BlockStarted& event) {
    now_ = event.cycle;
    const uint32_t cluster = event.core.cluster;
    if (!first_cluster_ || event.block == 0) first_cluster_ = cluster;
    const PipeId scalar{event.core, Pipe::S};
    Track& track = track_of(scalar);
    const uint32_t instruction = table_.of_block_start();
    for (uint32_t peer = 0; launch_.uses_cubes() && peer < kCoresPerCluster; ++peer) {
        const CauseChain& chain = track_of({CoreId::at(cluster * kCoresPerCluster + peer), Pipe::S}).free;
        if (chain.end() + settings_.block_start_cycles <= now_) keep_later(track.free, chain);
    }
    if (track.free.end() > track.accounted) track.stalls[Idleness::OtherCore] += track.free.end() - track.accounted;
    track.accounted = track.free.end();
    ++totals_of(scalar, instruction).count;
    stall(scalar, instruction, Idleness::Launch);
    track.free = track.free.until(now_, scalar.index(), {instruction, Cause::Launch});
}

void Profiler::on(const ScalarWorks& event) {
    now_ = event.cycle;
    const PipeId scalar{event.core, Pipe::S};
    const uint32_t instruction = table_.of_scalar_code(event.site);
    ++totals_of(scalar, instruction).count;
    keep_busy(scalar, instruction, now_ + event.cycles);
    CauseChain& chain = track_of(scalar).free;
    chain = chain.until(now_ + event.cycles, scalar.index(), {instruction, Cause::Scalar});
}

void Profiler::on(const Issued& event) {
    if (event.pipe.pipe != Pipe::S) track_of(event.pipe).issued.push_back(track_of({event.pipe.core, Pipe::S}).free);
}

void Profiler::on(const Drained& event) {
    if (event.pipe.pipe == Pipe::All) ++totals_of({event.pipe.core, Pipe::S}, table_.of_scalar_wait(event.site)).count;
}

// The last thing that the pipe has done by now.
CauseChain Profiler::last_event(PipeId pipe) {
    const Track& track = track_of(pipe);
    CauseChain last = track.free.end() <= now_ ? track.free : track.taken;
    for (const CauseChain& end : track.ends) {
        if (end.end() <= now_) keep_later(last, end);
    }
    return last;
}

void Profiler::note_end(PipeId pipe, const CauseChain& end) {
    Fifo<CauseChain>& ends = track_of(pipe).ends;
    while (!ends.empty() && ends.front().end() < now_) ends.pop_front();
    ends.push_back(end);
}

void Profiler::on(const ScalarResumed& event) {
    now_ = event.cycle;
    const PipeId scalar{event.holder.core, Pipe::S};
    CauseChain& chain = track_of(scalar).free;
    if (chain.end() == now_) return;
    const uint32_t instruction = table_.of_scalar_wait(event.site);
    stall(scalar, instruction, event.needed_room ? Stall(Idleness::FullQueue) : event.holder.pipe);
    keep_later(chain, last_event(event.holder));
    chain = chain.until(now_, scalar.index(), {instruction, Cause::Synchronisation});
}

// Gives the chain to now, through whatever was the last to let the command go.
CauseChain Profiler::take(PipeId pipe, const Command& command, uint32_t instruction, const Signals& signals) {
    Track& track = track_of(pipe);
    CauseChain chain = track.free;
    if (pipe.pipe != Pipe::S) {
        const Cycles issued = track.issued.front().end();
        if (issued > track.accounted)
            track.stalls[Idleness::EmptyQueue] += issued - std::exchange(track.accounted, issued);
        keep_later(chain, track.issued.front());
        track.issued.pop_front();
    }
    ++totals_of(pipe, instruction).count;
    if (track.accounted < now_) stall(pipe, instruction, stall_of(command, signals));

    for (const SignalHandle& signal : signals) keep_later(chain, sets_[*signal]);
    if (std::holds_alternative<PipeBarrier>(command.action)) keep_later(chain, last_event(pipe));
    if (chain.end() < now_ && command.operation() != nullptr) keep_later(chain, last_event(partner_of(pipe)));
    return track.free = track.taken = chain.until(now_, pipe.index(), {instruction, Cause::Synchronisation});
}

void Profiler::on(const SetStarted& event) {
    now_ = event.cycle;
    const PipeId pipe = event.signal.from;
    const Cycles due = event.signal.cycle;
    const uint32_t instruction = table_.of(pipe.pipe, event.command);
    CauseChain chain = take(pipe, event.command, instruction, {});
    keep_later(chain, track_of(pipe).work_done);
    note_end(pipe, sets_[event.signal] = chain.until(due, pipe.index(), {instruction, Cause::Synchronisation}));
    if (keeps_detail(pipe.core)) track_of(pipe).spans.push_back({due, due, instruction, false});
}

void Profiler::on(const WaitPassed& event) {
    now_ = event.cycle;
    const PipeId pipe = event.pipe;
    take(pipe, event.command, table_.of(pipe.pipe, event.command), event.signals);
    if (cores_[pipe.core.index()].spans_end) return;
    const Signal* last = last_of(event.signals);
    if (last != nullptr && last->from != pipe && keeps_detail(pipe.core))
        arrows_.push_back({last->from.index(), pipe.index(), last->cycle, now_});
}

void Profiler::on(const BarrierPassed& event) {
    now_ = event.cycle;
    take(event.pipe, event.command, table_.of(event.pipe.pipe, event.command), {});
}

void Profiler::on(const WorkStarted& event) {
    now_ = event.cycle;
    const auto& [cycle, pipe, command, slot] = event;
    const uint32_t instruction = table_.of(pipe.pipe, command), index = pipe.index();
    const isa::Operation* operation = command.operation();
    Track& track = track_of(pipe);

    CauseChain chain = take(pipe, command, instruction, {}).until(slot.unhindered, index, {instruction, Cause::Work});
    if (std::holds_alternative<ThreadsCall>(command.action)) return;  // its end is not known yet
    if (operation != nullptr && operation->unit_flag != isa::UnitFlag::Off) {
        const CauseChain& partner = track_of(partner_of(pipe)).work_done;
        if (partner.end() <= slot.next_start) keep_later(chain, partner);
    }
    track.free = chain.until(slot.next_start, index, {instruction, Cause::Bandwidth});
    keep_later(track.work_done, track.free.until(slot.done, index, {instruction, Cause::Latency}));
    note_end(pipe, track.work_done);

    keep_busy(pipe, instruction, slot.done);
    if (operation != nullptr) totals_of(pipe, instruction).bytes += operation->work.bytes;
    workload_.add(instruction, command, pipe.core.cluster == first_cluster_ && pipe.core.sub_block == 0);
}

void Profiler::on(const ThreadsEnded& event) {
    const PipeId pipe{event.core, Pipe::V};
    const uint32_t instruction = table_.of(pipe.pipe, event.command);
    Track& track = track_of(pipe);
    const Cycles start = now_ = track.taken.end();
    keep_busy(pipe, instruction, event.cycle);
    now_ = event.cycle;
    track.free = track.work_done = track.taken.until(now_, pipe.index(), {instruction, Cause::Work});
    note_end(pipe, track.work_done);

    ThreadProfiler::Traffic traffic = threads_.end(event.core, now_ - start);
    totals_of(pipe, instruction).bytes += traffic.gm_bytes;
    workload_.add_threads(instruction, traffic.gm_bytes, traffic.reaches,
                          pipe.core.cluster == first_cluster_ && pipe.core.sub_block == 0);
    if (!launch_.threads && thread_calls_++ < settings_.limits.advice_instructions)
        accesses_.add(event.block, std::move(traffic.reaches));
}

PipeProfile Profiler::profile_of(PipeId pipe, Cycles launch_cycles) {
    Track& track = track_of(pipe);
    PipeProfile profile{.id = pipe,
                        .stalls = {track.stalls.begin(), track.stalls.end()},
                        .spans = std::move(track.spans),
                        .spans_end = cores_[pipe.core.index()].spans_end,
                        .occupancy = track.occupancy.slices(std::max(launch_cycles, track.accounted))};
    if (track.accounted < launch_cycles) profile.stalls[Idleness::Finished] = launch_cycles - track.accounted;
    for (uint32_t instruction = 0; instruction < track.instructions.size(); ++instruction) {
        const Totals& totals = track.instructions[instruction];
        if (totals.count > 0 || totals.stall_cycles > 0) profile.instructions[instruction] = totals;
    }
    return profile;
}

Profile Profiler::profile(const LaunchResult& result) {
    Profile profile;
    profile.instructions = table_.rows();
    profile.slice_cycles = Occupancy::slice_for(result.cycles);
    profile.ub = workload_.ub();
    profile.thread_functions = threads_.functions();
    std::map<uint32_t, uint32_t> pipe_numbers;
    std::array<uint32_t, 2> core_counts{};  // vector, cube
    CauseChain critical;
    for (const CoreResult& core : result.cores) {
        ++core_counts[core.id.is_cube];
        keep_later(critical, track_of({core.id, Pipe::S}).free);

        std::vector<Pipe> pipes = {Pipe::S};
        pipes.insert(pipes.end(), core.id.queued_pipes().begin(), core.id.queued_pipes().end());
        for (const Pipe pipe : pipes) {
            const PipeId id{core.id, pipe};
            const bool is_listed = std::ranges::count(core.pipes, pipe, &PipeResult::pipe) > 0;
            if (!is_listed && track_of(id).instructions.empty()) continue;
            pipe_numbers[id.index()] = profile.pipes.size();
            for (const auto& [instruction, totals] :
                 profile.pipes.emplace_back(profile_of(id, result.cycles)).instructions)
                profile.instructions[instruction].totals += totals;
        }
    }

    for (const auto& [part, cycles] : critical.parts())
        profile.instructions[part.first].critical_cycles[part.second] = cycles;
    profile.critical_spans = critical.spans();
    for (CriticalSpan& span : profile.critical_spans) span.pipe = pipe_numbers.at(span.pipe);
    for (const Arrow& arrow : arrows_)
        profile.arrows.push_back(
            {pipe_numbers.at(arrow.from_pipe), pipe_numbers.at(arrow.to_pipe), arrow.from, arrow.to});
    profile.roofline = workload_.roofline(core_counts[1], core_counts[0], result.hbm_bytes);
    if (std::ranges::any_of(cores_, [](const CoreTrack& core) { return core.spans_end.has_value(); })) {
        profile.left_out.push_back(fmt::format(
            "The timeline has the first {} events of each core of the first cluster and the first {} of the others, "
            "and after them only how busy each pipe is. The totals cover all.",
            kSpansInFirstCluster, kSpansElsewhere));
    }
    return profile;
}

}  // namespace davsim::model
