// Gives launches the cores that are free, in the order that they came, and takes the cores back when a launch ends.
#pragma once

#include <deque>
#include <list>
#include <vector>

#include "model/hardware/cluster.h"

namespace davsim::model {

// A launch starts on as many cores as it can get, grows onto those that others leave, and holds all until its end.
class Dispatcher final : public sc_core::sc_module {
public:
    using Ended = std::function<void(LaunchResult)>;

    sc_core::sc_port<CoreSupply, 0> clusters{"clusters"};
    sc_core::sc_port<CrossCoreRouting> network{"network"};
    sc_core::sc_port<GmTiming> gm{"gm"};

    Dispatcher(const sc_core::sc_module_name& name, const Clock& clock, DataWorker& data);

    // These are for the host, while the simulation is paused. It pauses whenever a launch ends.
    void submit(const Launch& launch, const Observers& observers, const Settings& settings, const GlobalMemory& memory,
                Ended ended);
    bool idle() const { return jobs_.empty(); }
    // Once nothing more can happen.
    void stop_oldest_as_deadlocked();
    bool has_ended_launches() const { return !ended_.empty(); }
    std::vector<std::pair<Ended, LaunchResult>> take_ended_launches() { return std::exchange(ended_, {}); }

private:
    using SC_CURRENT_USER_MODULE = Dispatcher;

    struct Job {
        std::unique_ptr<Task> task;
        Ended ended;
        std::deque<Team> teams = {};
        std::vector<Core*> cores = {};  // in the chip's order
        uint32_t clusters = 0;
    };

    void dispatch();
    bool has_room_for(const Task& task) const;
    void place(Job& job);
    void start(Job& job);
    void retire(Job& job);
    LaunchResult result_of(const Job& job) const;

    const Clock& clock_;
    DataWorker& data_;
    sc_core::sc_event attention_{"attention"};
    std::list<Job> jobs_;
    std::vector<std::pair<Ended, LaunchResult>> ended_;
};

}  // namespace davsim::model
