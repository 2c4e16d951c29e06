#include "model/hardware/simt/simt_unit.h"

#include <cmath>

#include "model/hardware/simt/thread_watchdog.h"
#include "model/hardware/simt/warp.h"
#include "model/hardware/simt/warp_schedulers.h"

namespace davsim::model {
namespace {

// The unit runs ahead of simulated time by at most this much, which spares the host most switches between cores.
constexpr Cycles kLookAhead = 512;

}  // namespace

struct SimtUnit::State {
    uint32_t cache_bytes;
    ThreadPorts ports;
    JoinedSites& joined;
    std::vector<Warp> warps = {};
    std::unordered_set<const isa::ThreadFunction*> fetched = {};  // those in the instruction cache
};

SimtUnit::SimtUnit(const sc_core::sc_module_name& name, CoreId core) : sc_module(name), core_(core) {}
SimtUnit::~SimtUnit() = default;

void SimtUnit::interrupt() {
    if (job_) events_->timer.notify();
}

void SimtUnit::release() { state_.reset(); }

void SimtUnit::run(const Command& command, Cycles issued, std::function<void()> ended) {
    job_ = {command, issued, std::move(ended)};
    task_->core_joins();
    if (events_) return events_->started.notify(sc_core::SC_ZERO_TIME);

    // Most programs have no SIMT code, and pay for no stack.
    events_ = std::make_unique<Events>();
    sc_core::sc_spawn_options options;
    options.set_stack_size(LocalMemory::kStackBytes);
    sc_core::sc_spawn([this] { serve(); }, nullptr, &options);
}

void SimtUnit::serve() {
    for (;; wait(events_->started)) {
        const PipeId pipe{core_, isa::Pipe::V};
        try {
            if (!task_->fault()) run_block(__builtin_frame_address(0));
        } catch (const ThreadFault& fault) {
            task_->stop(fault, pipe, fault.site);
        } catch (const std::exception& failure) {
            task_->stop(failure, pipe, job_->command.site);
        }
        if (!task_->fault()) job_->ended();
        job_.reset();
        task_->core_rests();
    }
}

bool SimtUnit::sleep_until(Cycles cycle) {
    if (cycle > task_->now()) {
        events_->timer.notify(task_->duration(cycle - task_->now()));
        wait(events_->timer);
    }
    return !task_->fault();
}

uint32_t SimtUnit::cache_bytes() const {
    const Settings& settings = task_->settings;
    const Launch& launch = task_->launch;
    const SimtSettings::Cache& cache = settings.simt->cache;
    const int64_t reserved =
        settings.reserved_ub_bytes - std::min(settings.reserved_ub_bytes, launch.released_ub_bytes);
    const int64_t usable = settings.memory_bytes.at(isa::Space::UB) - reserved;
    const int64_t dynamic = launch.dynamic_ub_bytes.value_or(0), left = usable - launch.static_ub_bytes - dynamic;
    // A launch that declares no UB may still use it, by address.
    if (!launch.dynamic_ub_bytes && launch.static_ub_bytes == 0) return cache.least_bytes;
    if (left >= cache.least_bytes) return std::min<int64_t>(left, cache.most_bytes);
    throw isa::Fault(isa::FaultKind::OutOfBounds,
                     fmt::format("the kernel takes {} bytes of static UB and {} of dynamic UB, but SIMT code needs {} "
                                 "as its data cache, which leaves {} for the two",
                                 launch.static_ub_bytes, dynamic, cache.least_bytes, usable - cache.least_bytes));
}

// A function's fetch begins as it is issued, and a whole kernel's is part of the start of its block.
Cycles SimtUnit::start_of(const ThreadBlock& block) {
    const bool misses = state_->fetched.insert(block.function).second && !task_->launch.threads;
    return std::max(task_->now(), misses ? job_->issued + task_->settings.scalar.fetch_latency : 0);
}

void SimtUnit::run_block(const void* stack_top) {
    Task& task = *task_;
    MemoryAccess& bus = *memory.operator->();
    const SimtSettings& settings = *task.settings.simt;
    const ThreadBlock& block = *std::get<ThreadsCall>(job_->command.action).block;
    if (!state_) {
        const uint32_t bytes = cache_bytes();
        state_ = std::make_unique<State>(State{bytes, {task, bus, bytes}, task.joined_sites->emplace_back()});
    }
    ThreadRunner runner(task, bus, block, state_->joined, stack_top);
    if (state_->warps.size() < block.warps()) state_->warps.resize(block.warps());
    const std::span warps = std::span(state_->warps).first(block.warps());
    for (uint32_t index = 0; index < warps.size(); ++index)
        warps[index].start(index, std::min(block.threads() - index * isa::kWarpLanes, isa::kWarpLanes));

    const Cycles started = task.now();
    const uint32_t registers = settings.registers_of(*block.function);
    task.tell(ThreadsStarted{started, core_, job_->command, block, state_->cache_bytes, registers});
    WarpSchedulers schedulers(task, core_, state_->ports, block, static_cast<double>(start_of(block)));
    ThreadWatchdog watchdog(task, block);
    runner.refresh();

    const auto take_turn = [&](WarpSchedulers::Turn turn) {
        Warp& warp = warps[turn.warp];
        Demands& demands = schedulers.demands_of(turn.warp);
        if (demands.empty()) {
            const auto now = static_cast<Cycles>(turn.cycle);
            const LaneMask ended = warp.ended();
            const std::span instructions = warp.advance(runner, now);
            if (!instructions.empty()) task.tell(WarpRan{core_, block, turn.warp, instructions});
            watchdog.watch(turn.warp, instructions, warp.ended() != ended, now);
            demands.assign(instructions, settings, registers);
        }
        schedulers.issue(turn, warp.lanes());
        if (!demands.empty() || warp.can_advance()) schedulers.queue(turn.warp);
    };
    std::vector<BarrierReleased::Arrival> arrivals;
    std::vector<LaneMask> ended(warps.size());
    const auto pass_barrier = [&] {
        arrivals.clear();
        for (Warp& warp : warps) warp.pass_barrier(arrivals);
        if (arrivals.empty()) return false;
        std::ranges::transform(warps, ended.begin(), &Warp::ended);
        task.tell(BarrierReleased{core_, block, arrivals, ended});
        schedulers.pass_barrier(arrivals.front().site);
        for (uint32_t index = 0; index < warps.size(); ++index) {
            if (warps[index].can_advance()) schedulers.queue(index);
        }
        return true;
    };
    do {
        while (const std::optional<WarpSchedulers::Turn> turn = schedulers.next()) {
            if (const auto cycle = static_cast<Cycles>(turn->cycle); cycle > task.now() + kLookAhead) {
                if (!sleep_until(cycle)) return;
                runner.refresh();
            }
            take_turn(*turn);
        }
    } while (pass_barrier());

    const auto end = static_cast<Cycles>(std::ceil(schedulers.end()));
    task.progress.note(end);
    if (!sleep_until(end)) return;
    block.cycles = task.now() - started;
    task.tell(ThreadsEnded{task.now(), core_, job_->command, block});
}

}  // namespace davsim::model
