#include "model/observers/profile/profiler.h"

namespace davsim::model {
namespace {

using isa::Pipe;

constexpr size_t kMostRaces = 64;  // on the timeline

void keep_later(CauseChain& chain, const CauseChain& other) {
    if (other.end() > chain.end()) chain = other;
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

// From PipeId::index to places in `profile.pipes`.
void renumber_pipes(Profile& profile) {
    std::map<uint32_t, uint32_t> numbers;
    for (const PipeProfile& pipe : profile.pipes) numbers.emplace(pipe.id.index(), numbers.size());
    for (CriticalSpan& span : profile.critical_spans) span.pipe = numbers.at(span.pipe);
    for (Arrow& arrow : profile.arrows) {
        arrow.from_pipe = numbers.at(arrow.from_pipe);
        arrow.to_pipe = numbers.at(arrow.to_pipe);
    }
    for (Mark& mark : profile.marks) {
        for (Mark::Site& site : mark.sites) site.pipe = numbers.at(site.pipe);
    }
}

void note_what_is_left_out(Profile& profile) {
    if (profile.is_partial) {
        profile.left_out.emplace_back(
            "The launch failed, so its figures count only up to then, and it has no critical path and no advice.");
    }
    const auto is_cut = [](const PipeProfile& pipe) { return pipe.timeline.spans_end.has_value(); };
    if (std::ranges::none_of(profile.pipes, is_cut)) return;
    profile.left_out.push_back(fmt::format(
        "The timeline has the first {} events of each core of the first cluster and the first {} of the others, "
        "and after them only how busy each pipe is{}. The totals cover all.",
        TimelineRecorder::kEventsInFirstCluster, TimelineRecorder::kEventsElsewhere,
        profile.is_partial ? fmt::format(", up to its last {}", TimelineRecorder::kLastEvents) : ""));
}

}  // namespace

Profiler::Profiler(const Settings& settings, const GlobalMemory& gm, const Launch& launch, KnownAccesses& accesses)
    : settings_(settings),
      launch_(launch),
      tracks_(size_t{settings.clusters} * kCoresPerCluster * PipeId::kPerCore),
      cores_(size_t{settings.clusters} * kCoresPerCluster),
      timeline_(cores_.size()),
      workload_(settings, accesses),
      threads_(cores_.size(), gm, launch.threads.has_value()),
      accesses_(accesses) {}

Totals& Profiler::totals_of(PipeId pipe, uint32_t instruction) {
    std::vector<Totals>& all = track_of(pipe).instructions;
    if (instruction >= all.size()) all.resize(instruction + 1);
    return all[instruction];
}

// Up to now.
void Profiler::stall(PipeId pipe, uint32_t instruction, Stall cause) {
    Track& track = track_of(pipe);
    if (track.accounted >= now_) return;
    track.stalls[cause] += now_ - track.accounted;
    totals_of(pipe, instruction).stall_cycles += now_ - track.accounted;
    timeline_.add(now_, pipe, {track.accounted, now_, instruction, true});
    track.accounted = now_;
}

void Profiler::keep_busy(PipeId pipe, uint32_t instruction, Cycles done) {
    Track& track = track_of(pipe);
    totals_of(pipe, instruction).cycles += done - track.accounted;
    track.occupancy.add(track.accounted, done);
    track.accounted = done;
    timeline_.add(now_, pipe, {now_, done, instruction, false});
}

void Profiler::on(const BlockStarted& event) {
    now_ = event.cycle;
    const uint32_t cluster = event.core.cluster;
    timeline_.start_block(event.core, event.block);
    cores_[event.core.index()] = {.in_block = true};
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
    track.free.extend(links_, now_, scalar.index(), {instruction, Cause::Launch});
}

void Profiler::on(const ScalarWorks& event) {
    now_ = event.cycle;
    const PipeId scalar{event.core, Pipe::S};
    cores_[event.core.index()].scalar_site = event.site;
    const uint32_t instruction = table_.of_scalar_code(event.site);
    ++totals_of(scalar, instruction).count;
    keep_busy(scalar, instruction, now_ + event.cycles);
    track_of(scalar).free.extend(links_, now_ + event.cycles, scalar.index(), {instruction, Cause::Scalar});
}

void Profiler::on(const Issued& event) {
    const auto& [cycle, pipe, command, polls] = event;
    cores_[pipe.core.index()].scalar_site = nullptr;
    track_of(pipe).issued.push_back({track_of({pipe.core, Pipe::S}).free, table_.of(pipe.pipe, command),
                                     std::holds_alternative<Wait>(command.action)});
}

void Profiler::on(const Drained& event) {
    cores_[event.pipe.core.index()].scalar_site = nullptr;
    if (event.pipe.pipe == Pipe::All) ++totals_of({event.pipe.core, Pipe::S}, table_.of_scalar_wait(event.site)).count;
}

// The last thing that the pipe has done by now.
const CauseChain& Profiler::last_event(PipeId pipe) {
    const Track& track = track_of(pipe);
    const CauseChain* last = track.free.end() <= now_ ? &track.free : &track.taken;
    for (const CauseChain& end : track.ends) {
        if (end.end() <= now_ && end.end() > last->end()) last = &end;
    }
    return *last;
}

void Profiler::note_end(PipeId pipe, const CauseChain& end) {
    Fifo<CauseChain>& ends = track_of(pipe).ends;
    while (!ends.empty() && ends.front().end() < now_) ends.pop_front();
    ends.push_back(end);
}

void Profiler::on(const ScalarResumed& event) {
    now_ = event.cycle;
    const PipeId scalar{event.holder.core, Pipe::S};
    cores_[scalar.core.index()].scalar_site = event.site;
    CauseChain& chain = track_of(scalar).free;
    if (chain.end() == now_) return;
    const uint32_t instruction = table_.of_scalar_wait(event.site);
    stall(scalar, instruction, event.needed_room ? Stall(Idleness::FullQueue) : event.holder.pipe);
    keep_later(chain, last_event(event.holder));
    chain.extend(links_, now_, scalar.index(), {instruction, Cause::Synchronisation});
}

// Of the command at the head of its queue.
void Profiler::wait_for_issue(Track& track) {
    const Cycles issued = track.issued.front().issue.end();
    if (issued > track.accounted) track.stalls[Idleness::EmptyQueue] += issued - std::exchange(track.accounted, issued);
}

// Takes the pipe's chain to now, through whatever was the last to let the command go.
void Profiler::take(PipeId pipe, const Command& command, const Signals& signals) {
    Track& track = track_of(pipe);
    const uint32_t instruction = next_instruction(pipe);
    CauseChain chain = track.free;
    wait_for_issue(track);
    keep_later(chain, track.issued.front().issue);
    track.issued.pop_front();
    ++totals_of(pipe, instruction).count;
    if (track.accounted < now_) stall(pipe, instruction, stall_of(command, signals));

    for (const SignalHandle& signal : signals) keep_later(chain, sets_[*signal]);
    if (std::holds_alternative<PipeBarrier>(command.action)) keep_later(chain, last_event(pipe));
    if (chain.end() < now_ && command.operation() != nullptr) keep_later(chain, last_event(partner_of(pipe)));
    chain.extend(links_, now_, pipe.index(), {instruction, Cause::Synchronisation});
    track.taken = track.free = std::move(chain);
}

void Profiler::on(const SetStarted& event) {
    now_ = event.cycle;
    const PipeId pipe = event.signal.from;
    const Cycles due = event.signal.cycle;
    const uint32_t instruction = next_instruction(pipe);
    take(pipe, event.command, {});
    CauseChain& chain = sets_[event.signal] = track_of(pipe).taken;
    keep_later(chain, track_of(pipe).work_done);
    chain.extend(links_, due, pipe.index(), {instruction, Cause::Synchronisation});
    note_end(pipe, chain);
    timeline_.add_set(now_, event.signal, std::get<Set>(event.command.action), instruction);
}

void Profiler::on(const WaitPassed& event) {
    now_ = event.cycle;
    const PipeId pipe = event.pipe;
    const uint32_t instruction = next_instruction(pipe);
    const Cycles stalled = totals_of(pipe, instruction).stall_cycles;
    take(pipe, event.command, event.signals);
    timeline_.add_wait(now_, pipe, instruction, event.signals, totals_of(pipe, instruction).stall_cycles > stalled);
}

void Profiler::on(const BarrierPassed& event) {
    now_ = event.cycle;
    take(event.pipe, event.command, {});
}

void Profiler::on(const WorkStarted& event) {
    now_ = event.cycle;
    const auto& [cycle, pipe, command, slot] = event;
    const uint32_t instruction = next_instruction(pipe), index = pipe.index();
    const isa::Operation* operation = command.operation();
    Track& track = track_of(pipe);

    take(pipe, command, {});
    if (std::holds_alternative<ThreadsCall>(command.action)) {
        track.running_threads = instruction;  // their end is not known yet
        return;
    }
    track.free.extend(links_, slot.unhindered, index, {instruction, Cause::Work});
    if (operation != nullptr && operation->unit_flag != isa::UnitFlag::Off) {
        const CauseChain& partner = track_of(partner_of(pipe)).work_done;
        if (partner.end() <= slot.next_start) keep_later(track.free, partner);
    }
    track.free.extend(links_, slot.next_start, index, {instruction, Cause::Bandwidth});
    CauseChain done = track.free;
    done.extend(links_, slot.done, index, {instruction, Cause::Latency});
    keep_later(track.work_done, done);
    note_end(pipe, track.work_done);

    keep_busy(pipe, instruction, slot.done);
    if (operation != nullptr) totals_of(pipe, instruction).bytes += operation->work.bytes;
    workload_.add(instruction, command, is_near_mapped_ub(pipe.core));
}

void Profiler::on(const ThreadsEnded& event) {
    const PipeId pipe{event.core, Pipe::V};
    const uint32_t instruction = table_.of(pipe.pipe, event.command);
    Track& track = track_of(pipe);
    track.running_threads.reset();
    const Cycles start = now_ = track.taken.end();
    keep_busy(pipe, instruction, event.cycle);
    now_ = event.cycle;
    track.free = track.taken;
    track.free.extend(links_, now_, pipe.index(), {instruction, Cause::Work});
    track.work_done = track.free;
    note_end(pipe, track.work_done);

    ThreadProfiler::Traffic traffic = threads_.end(event.core, now_ - start);
    totals_of(pipe, instruction).bytes += traffic.gm_bytes;
    workload_.add_threads(instruction, traffic.gm_bytes, traffic.reaches, is_near_mapped_ub(pipe.core));
    if (!launch_.threads && thread_calls_++ < settings_.limits.advice_instructions)
        accesses_.add(event.block, std::move(traffic.reaches));
}

std::vector<PipeId> Profiler::listed_pipes(const LaunchResult& result) {
    std::vector<PipeId> listed;
    for (const CoreResult& core : result.cores) {
        listed.push_back({core.id, Pipe::S});
        for (const Pipe pipe : core.id.queued_pipes()) {
            const PipeId id{core.id, pipe};
            if (std::ranges::count(core.pipes, pipe, &PipeResult::pipe) > 0 || !track_of(id).instructions.empty())
                listed.push_back(id);
        }
    }
    return listed;
}

// No pipe's work goes on past the horizon, which only a failure can leave after the launch's end.
PipeProfile Profiler::profile_of(PipeId pipe, Cycles launch_cycles, Cycles horizon) {
    Track& track = track_of(pipe);
    PipeProfile profile{.id = pipe,
                        .stalls = {track.stalls.begin(), track.stalls.end()},
                        .timeline = std::move(timeline_.of(pipe)),
                        .occupancy = track.occupancy.slices(launch_cycles, horizon)};
    if (track.accounted < launch_cycles) profile.stalls[Idleness::Finished] = launch_cycles - track.accounted;
    for (uint32_t instruction = 0; instruction < track.instructions.size(); ++instruction) {
        const Totals& totals = track.instructions[instruction];
        if (totals.count > 0 || totals.stall_cycles > 0) profile.instructions[instruction] = totals;
    }
    return profile;
}

void Profiler::add_critical_path(const LaunchResult& result, Profile& profile) {
    CauseChain critical;
    for (const CoreResult& core : result.cores) keep_later(critical, track_of({core.id, Pipe::S}).free);
    CauseChain::Sums sums = critical.sums();
    for (const auto& [part, cycles] : sums.parts)
        profile.instructions[part.first].critical_cycles[part.second] = cycles;
    for (PipeProfile& pipe : profile.pipes) pipe.critical_cycles = sums.pipes[pipe.id.index()];
    profile.critical_spans = critical.spans();
}

Profile Profiler::profile(const LaunchResult& result, const Findings& findings) {
    Profile profile;
    profile.is_partial = !result.findings.empty();
    if (profile.is_partial) {
        break_off(result);
        profile.marks.push_back(mark_failure(result));
    }
    for (const TimedFinding& race : findings.timed(kMostRaces)) profile.marks.push_back(mark_race(race, result.cycles));
    profile.instructions = table_.rows();
    profile.arrows = timeline_.arrows();
    profile.ub = workload_.ub();
    profile.thread_functions = threads_.functions();

    const std::vector<PipeId> pipes = listed_pipes(result);
    Cycles horizon = result.cycles;
    for (const PipeId pipe : pipes) horizon = std::max(horizon, track_of(pipe).accounted);
    profile.slice_cycles = Occupancy::slice_for(horizon);
    for (const PipeId pipe : pipes) {
        profile.pipes.push_back(profile_of(pipe, result.cycles, horizon));
        for (const auto& [instruction, totals] : profile.pipes.back().instructions)
            profile.instructions[instruction].totals += totals;
    }

    if (!profile.is_partial) {
        add_critical_path(result, profile);
        const auto cubes = std::ranges::count_if(result.cores, [](const CoreResult& core) { return core.id.is_cube; });
        profile.roofline = workload_.roofline(cubes, result.cores.size() - cubes, result.hbm_bytes);
    }
    renumber_pipes(profile);
    note_what_is_left_out(profile);
    return profile;
}

}  // namespace davsim::model
