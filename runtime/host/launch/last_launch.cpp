#include "runtime/host/launch/last_launch.h"

#include <map>
#include <optional>

#include "davsim/query.h"
#include "runtime/host/device/device.h"
#include "runtime/host/journal/results.h"

namespace davsim::host {
namespace {

struct Timing {
    model::Cycles cycles = 0;
    double time_us = 0;
    uint64_t instructions = 0;
    std::vector<model::PipeResult> busiest_pipes = {};
    model::StreamClock ended = {};
};

// 0 before the thread's first launch. A plain number stays usable after a thread's own objects are gone.
thread_local uint64_t own_ticket = 0;

// By ticket, and only the last of each thread.
std::map<uint64_t, std::optional<Timing>>& timings() {
    static auto& all = *new std::map<uint64_t, std::optional<Timing>>;
    return all;
}

uint64_t instructions_of(const model::LaunchResult& launch) {
    uint64_t count = 0;
    for (const model::CoreResult& core : launch.cores) {
        for (const model::PipeResult& pipe : core.pipes) count += pipe.instructions;
    }
    for (const model::VectorFunctionResult& function : launch.vector_functions) count += function.instructions;
    return count;
}

// Waits for it.
Timing last_launch() {
    if (own_ticket == 0) return {};
    const Device::Lock lock;
    const std::optional<Timing>& timing = timings().at(own_ticket);
    Device::instance().scheduler.run_until([&] { return timing.has_value(); });
    if (timing) Device::instance().host_checks.host_waited(timing->ended);
    return timing.value_or(Timing{});
}

}  // namespace

uint64_t note_launch() {
    static uint64_t tickets = 0;
    timings().erase(own_ticket);
    timings()[own_ticket = ++tickets];
    return own_ticket;
}

void note_result(uint64_t ticket, const model::LaunchResult& result, const model::StreamClock& ended) {
    if (const auto wanted = timings().find(ticket); wanted != timings().end())
        wanted->second = {result.cycles, result.time_us, instructions_of(result), busiest_pipes(result), ended};
}

}  // namespace davsim::host

uint64_t davsim_last_cycles() { return davsim::host::last_launch().cycles; }

double davsim_last_time_us() { return davsim::host::last_launch().time_us; }

uint64_t davsim_last_instructions() { return davsim::host::last_launch().instructions; }

uint64_t davsim_last_busy_cycles(const char* pipe) {
    for (const davsim::model::PipeResult& each : davsim::host::last_launch().busiest_pipes) {
        if (pipe != nullptr && davsim::model::name_of(each.pipe) == pipe) return each.busy_cycles;
    }
    return 0;
}
