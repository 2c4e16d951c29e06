#include "model/profile/profiler.h"

#include "model/clock.h"
#include "model/findings.h"

namespace davsim::model {
namespace {

using isa::Pipe;

// Cores mostly repeat one another, so the first cluster's timeline gets most of the room.
constexpr size_t kSpansInFirstCluster = 16'000, kSpansElsewhere = 600;

void keep_later(Path& path, const Path& other) {
    if (other.end() > path.end()) path = other;
}

uint32_t cores_for(const Settings& settings, const Launch& launch) {
    return std::min(settings.clusters, launch.blocks) * kCoresPerCluster;
}

}  // namespace

Totals& Totals::operator+=(const Totals& other) {
    count += other.count;
    cycles += other.cycles;
    stall_cycles += other.stall_cycles;
    bytes += other.bytes;
    return *this;
}

Profiler::Profiler(const Settings& settings, const Launch& launch)
    : settings_(settings),
      launch_(launch),
      tracks_(size_t{cores_for(settings, launch)} * Agent::kPerCore),
      cores_(cores_for(settings, launch)),
      workload_(settings),
      script_(cores_.size(), launch.blocks, launch.cube_program != nullptr, settings.limits.advice_instructions) {}

Profiler::Track& Profiler::track_of(Lane lane) {
    std::unique_ptr<Track>& track = tracks_[index_of(lane)];
    if (!track) track = std::make_unique<Track>();
    return *track;
}

Totals& Profiler::totals_of(Lane lane, uint32_t instruction) {
    std::vector<Totals>& all = track_of(lane).instructions;
    if (instruction >= all.size()) all.resize(instruction + 1);
    return all[instruction];
}

bool Profiler::keeps_detail(CoreId core) {
    CoreTrack& track = cores_[core.index()];
    if (!track.spans_end && ++track.spans > (core.cluster == 0 ? kSpansInFirstCluster : kSpansElsewhere)) {
        track.spans_end = now();
    }
    return !track.spans_end;
}

// Up to now.
void Profiler::stall(Lane lane, uint32_t instruction, std::string_view cause) {
    Track& track = track_of(lane);
    if (track.accounted >= now()) return;
    track.stalls[cause] += now() - track.accounted;
    totals_of(lane, instruction).stall_cycles += now() - track.accounted;
    if (keeps_detail(lane.core)) track.spans.push_back({track.accounted, now(), instruction, true});
    track.accounted = now();
}

void Profiler::keep_busy(Lane lane, uint32_t instruction, Cycles done) {
    Track& track = track_of(lane);
    totals_of(lane, instruction).cycles += done - track.accounted;
    track.occupancy.add(track.accounted, done);
    track.accounted = done;
    if (keeps_detail(lane.core)) track.spans.push_back({now(), done, instruction, false});
}

void Profiler::block_started(CoreId core, uint32_t block) {
    const Lane lane{core, Pipe::S};
    Track& track = track_of(lane);
    const uint32_t instruction = table_.of_scalar(nullptr, "BLOCK_START");
    for (uint32_t peer = 0; launch_.cube_program && peer < kCoresPerCluster; ++peer) {
        const Path& path = track_of({CoreId::at(core.cluster * kCoresPerCluster + peer), Pipe::S}).free;
        if (path.end() + settings_.block_start_cycles <= now()) keep_later(track.free, path);
    }
    if (track.free.end() > track.accounted) track.stalls["other core"] += track.free.end() - track.accounted;
    track.accounted = track.free.end();
    ++totals_of(lane, instruction).count;
    stall(lane, instruction, "launch");
    track.free = track.free.until(now(), index_of(lane), {instruction, Cause::Launch});
    script_.start_block(core, block);
}

void Profiler::spends(CoreId core, const isa::Site* site, Cycles cycles) {
    const Lane lane{core, Pipe::S};
    const uint32_t instruction = table_.of_scalar(site, "SCALAR");
    ++totals_of(lane, instruction).count;
    keep_busy(lane, instruction, now() + cycles);
    Path& path = track_of(lane).free;
    path = path.until(now() + cycles, index_of(lane), {instruction, Cause::Scalar});
    script_.spend(core, cycles);
}

void Profiler::issued(Lane lane, const Command& command) {
    if (lane.pipe != Pipe::S) track_of(lane).issued.push_back(track_of({lane.core, Pipe::S}).free);
    script_.add(lane, command);
}

void Profiler::drained(Lane lane, const isa::Site* site) {
    if (lane.pipe == Pipe::All) ++totals_of({lane.core, Pipe::S}, table_.of_scalar(site, "WAIT_PIPE")).count;
    script_.add(lane, Step::Drain{site});
}

// The last thing that the pipe has done by now.
Path Profiler::last_event(Lane lane) {
    const Track& track = track_of(lane);
    Path last = track.free.end() <= now() ? track.free : track.taken;
    for (const Path& end : track.ends) {
        if (end.end() <= now()) keep_later(last, end);
    }
    return last;
}

void Profiler::note_end(Lane lane, const Path& end) {
    Fifo<Path>& ends = track_of(lane).ends;
    while (!ends.empty() && ends.front().end() < now()) ends.pop_front();
    ends.push_back(end);
}

void Profiler::resumed(Lane holder, const isa::Site* site, std::string_view cause) {
    const Lane lane{holder.core, Pipe::S};
    Path& path = track_of(lane).free;
    if (path.end() == now()) return;
    const uint32_t instruction = table_.of_scalar(site, "WAIT_PIPE");
    stall(lane, instruction, cause);
    keep_later(path, last_event(holder));
    path = path.until(now(), index_of(lane), {instruction, Cause::Synchronisation});
}

// Gives the path to now, through whatever was the last to let the command go.
Path Profiler::take(Lane lane, const Command& command, uint32_t instruction, const Postings& postings) {
    Track& track = track_of(lane);
    Path path = track.free;
    if (lane.pipe != Pipe::S) {
        const Cycles issued = track.issued.front().end();
        if (issued > track.accounted) track.stalls["empty queue"] += issued - std::exchange(track.accounted, issued);
        keep_later(path, track.issued.front());
        track.issued.pop_front();
    }
    ++totals_of(lane, instruction).count;
    if (track.accounted < now()) stall(lane, instruction, stall_cause(command, postings));

    for (const auto& posting : postings) keep_later(path, posting->path);
    if (std::holds_alternative<Barrier>(command.action)) keep_later(path, last_event(lane));
    if (path.end() < now() && std::holds_alternative<OperationCall>(command.action)) {
        keep_later(path, last_event({lane.core, lane.pipe == Pipe::M ? Pipe::FIX : Pipe::M}));
    }
    return track.free = track.taken = path.until(now(), index_of(lane), {instruction, Cause::Synchronisation});
}

Path Profiler::posted(Lane lane, const Command& command, Cycles at) {
    const uint32_t instruction = table_.of(lane.pipe, command);
    Path path = take(lane, command, instruction, {});
    keep_later(path, track_of(lane).work_done);
    path = path.until(at, index_of(lane), {instruction, Cause::Synchronisation});
    note_end(lane, path);
    if (keeps_detail(lane.core)) track_of(lane).spans.push_back({at, at, instruction, false});
    return path;
}

void Profiler::passed(Lane lane, const Command& command, const Postings& postings) {
    take(lane, command, table_.of(lane.pipe, command), postings);
    if (cores_[lane.core.index()].spans_end) return;
    // The last to come stands for them all.
    const auto last = std::ranges::max_element(postings, {}, [](const auto& posting) { return posting->path.end(); });
    if (last != postings.end() && index_of((*last)->lane) != index_of(lane) && keeps_detail(lane.core)) {
        arrows_.push_back({index_of((*last)->lane), index_of(lane), (*last)->path.end(), now()});
    }
}

void Profiler::started(Lane lane, const Command& command, const Slot& slot) {
    const uint32_t instruction = table_.of(lane.pipe, command), index = index_of(lane);
    const auto* operation = std::get_if<OperationCall>(&command.action);
    Track& track = track_of(lane);

    Path path = take(lane, command, instruction, {}).until(slot.unhindered, index, {instruction, Cause::Work});
    if (operation != nullptr && (*operation)->unit_flag != isa::UnitFlag::Off) {
        const Path& partner = track_of({lane.core, lane.pipe == Pipe::M ? Pipe::FIX : Pipe::M}).work_done;
        if (partner.end() <= slot.next_start) keep_later(path, partner);
    }
    track.free = path.until(slot.next_start, index, {instruction, Cause::Bandwidth});
    keep_later(track.work_done, track.free.until(slot.done, index, {instruction, Cause::Latency}));
    note_end(lane, track.work_done);

    keep_busy(lane, instruction, slot.done);
    if (operation != nullptr) totals_of(lane, instruction).bytes += (*operation)->work.bytes;
    workload_.add(lane.core, instruction, command);
}

Profile Profiler::profile(const LaunchResult& result) {
    Profile profile;
    profile.instructions = table_.rows();
    profile.slice_cycles = Occupancy::slice_for(result.cycles);
    profile.ub = workload_.ub();
    std::map<uint32_t, uint32_t> lane_numbers;
    std::array<uint32_t, 2> core_counts{};  // vector, cube
    Path critical;
    for (uint32_t index = 0; index < cores_.size(); ++index) {
        const CoreId core = CoreId::at(index);
        const auto listed = std::ranges::find(result.cores, core.name(), &CoreResult::name);
        if (listed == result.cores.end()) continue;
        ++core_counts[core.is_cube];
        keep_later(critical, track_of({core, Pipe::S}).free);

        std::vector<Pipe> pipes = {Pipe::S};
        pipes.insert(pipes.end(), core.queued_pipes().begin(), core.queued_pipes().end());
        for (const Pipe pipe : pipes) {
            Track& track = track_of({core, pipe});
            const bool is_listed = std::ranges::count(listed->pipes, name_of(pipe), &PipeResult::name) > 0;
            if (!is_listed && track.instructions.empty()) continue;
            lane_numbers[index_of({core, pipe})] = profile.lanes.size();
            LaneProfile& lane = profile.lanes.emplace_back(LaneProfile{
                core.name(), std::string(name_of(pipe)), {}, {}, std::move(track.spans), cores_[index].spans_end, {}});
            lane.occupancy = track.occupancy.slices(std::max(result.cycles, track.accounted));
            for (const auto& [cause, cycles] : track.stalls) lane.stalls.emplace(cause, cycles);
            if (track.accounted < result.cycles) lane.stalls["finished"] = result.cycles - track.accounted;
            for (uint32_t instruction = 0; instruction < track.instructions.size(); ++instruction) {
                const Totals& totals = track.instructions[instruction];
                if (totals.count == 0 && totals.stall_cycles == 0) continue;
                lane.instructions[instruction] = totals;
                profile.instructions[instruction].totals += totals;
            }
        }
    }

    constexpr std::array kCauses = {"launch", "scalar", "work", "latency", "bandwidth", "synchronisation"};
    for (const auto& [part, cycles] : critical.parts()) {
        profile.instructions[part.first].critical_cycles[kCauses[static_cast<size_t>(part.second)]] = cycles;
    }
    profile.critical_spans = critical.spans();
    for (CriticalSpan& span : profile.critical_spans) span.lane = lane_numbers.at(span.lane);
    for (const Arrow& arrow : arrows_) {
        profile.arrows.push_back(
            {lane_numbers.at(arrow.from_lane), lane_numbers.at(arrow.to_lane), arrow.from, arrow.to});
    }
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
