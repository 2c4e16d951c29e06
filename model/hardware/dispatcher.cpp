#include "model/hardware/dispatcher.h"

#include <algorithm>

#include "model/hardware/common/host_stack.h"

namespace davsim::model {

Dispatcher::Dispatcher(const sc_core::sc_module_name& name, const Clock& clock, DataWorker& data)
    : sc_module(name), clock_(clock), data_(data) {
    SC_METHOD(dispatch);
    sensitive << attention_;
    dont_initialize();
}

void Dispatcher::submit(const Launch& launch, const Observers& observers, const Settings& settings,
                        const GlobalMemory& memory, Ended ended) {
    jobs_.push_back(
        {std::make_unique<Task>(launch, observers, settings, memory, clock_, attention_), std::move(ended)});
    attention_.notify(sc_core::SC_ZERO_TIME);
}

void Dispatcher::dispatch() {
    back_on_host_stack();
    jobs_.remove_if([&](Job& job) {
        if (job.task->fault()) std::ranges::for_each(job.cores, &Core::interrupt);
        const bool has_ended = !job.cores.empty() && !job.task->has_working_cores();
        if (has_ended) retire(job);
        return has_ended;
    });
    if (ended_.empty()) {
        for (Job& job : jobs_) place(job);
        return;
    }
    // The host may have more to submit before the free cores are given out.
    if (!jobs_.empty()) attention_.notify(sc_core::SC_ZERO_TIME);
    sc_core::sc_pause();
}

// For all its blocks at once, or for as many as the chip holds.
bool Dispatcher::has_room_for(const Task& task) const {
    uint32_t teams = 0;
    for (uint32_t cluster = 0; cluster < task.settings.clusters; ++cluster) {
        if (clusters[static_cast<int>(cluster)]->is_free_for(task.launch))
            teams += task.launch.uses_cubes() ? 1 : kVectorsPerCluster;
    }
    return teams >= std::min(task.launch.blocks, task.resident_blocks());
}

void Dispatcher::place(Job& job) {
    Task& task = *job.task;
    if (task.launch.batch_mode && job.clusters == 0 && !has_room_for(task)) return;
    for (uint32_t cluster = 0; cluster < task.settings.clusters && task.has_blocks_left() && !task.fault(); ++cluster) {
        const CoreSupply::Teams teams = clusters[static_cast<int>(cluster)]->take_for(task);
        if (teams.empty()) continue;
        if (job.clusters++ == 0) start(job);
        for (const std::vector<Core*>& members : teams) {
            if (!task.has_blocks_left()) break;
            Team& team = job.teams.emplace_back(task, members.size());
            for (Core* core : members) core->start(task, team);
            job.cores.insert(job.cores.end(), members.begin(), members.end());
        }
    }
    task.awaits_cores = job.clusters < task.settings.clusters;
    std::ranges::sort(job.cores, {}, [](const Core* core) { return core->id().index(); });
}

void Dispatcher::start(Job& job) {
    const bool alone = std::ranges::all_of(jobs_, [](const Job& other) { return other.cores.empty(); });
    Task& task = *job.task;
    task.outset = gm->begin(task.launch, task.settings, task.gm, alone);
    task.start();
    task.tell(LaunchStarted{task.launch});
}

void Dispatcher::stop_oldest_as_deadlocked() {
    const Job& job = *std::ranges::find_if(jobs_, [](const Job& each) { return !each.cores.empty(); });
    std::vector<Blockage> blockages;
    for (const Core* core : job.cores) core->add_blockages(blockages);
    job.task->stop(describe_deadlock(blockages));
}

void Dispatcher::retire(Job& job) {
    Task& task = *job.task;
    network->leave(task);
    gm->end(task.launch);
    try {
        data_.catch_up();
    } catch (const std::exception& failure) {
        task.stop(finding_of(failure, {}));
    }
    if (!task.fault()) std::ranges::for_each(job.cores, &Core::tell_counts_left);
    LaunchResult result = result_of(job);
    task.tell(LaunchEnded{result});

    std::ranges::for_each(job.cores, &Core::release);
    for (int cluster = 0; cluster < clusters.size(); ++cluster) clusters[cluster]->give_back(task);
    ended_.emplace_back(std::move(job.ended), std::move(result));
}

LaunchResult Dispatcher::result_of(const Job& job) const {
    const Task& task = *job.task;
    LaunchResult result;
    result.kernel = task.launch.kernel;
    result.blocks = task.launch.blocks;
    for (const Core* core : job.cores) {
        result.cores.push_back(core->counters());
        result.cycles = std::max(result.cycles, result.cores.back().cycles);
    }
    result.time_us = static_cast<double>(result.cycles) / task.settings.clock_mhz;
    result.hbm_bytes = task.hbm_bytes;
    result.outset = task.outset;
    result.vector_functions = task.vector_functions.results();
    if (task.fault()) result.findings.push_back(*task.fault());
    result.sites = task.joined_sites;
    return result;
}

}  // namespace davsim::model
