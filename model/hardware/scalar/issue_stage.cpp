#include "model/hardware/scalar/issue_stage.h"

#include <cmath>
#include <utility>

#include "model/base/settings/path_timing.h"

namespace davsim::model {
namespace {

// Most launches end sooner, and are spared the record of where in GM they have been.
constexpr Cycles kLongLaunch = 100'000;
// A core that has not polled for this long is working.
constexpr Cycles kLongestPause = 20'000;

}  // namespace

IssueStage::IssueStage(CoreId core, Task& task, FlagAccess& flags, std::span<CommandQueue* const> queues)
    : core_(core), task_(task), flags_(flags), queues_(queues), ops_per_cycle_(task.settings.scalar.ops_per_cycle) {
    for (CommandQueue* queue : queues) by_pipe_[static_cast<size_t>(queue->pipe())] = queue;
}

void IssueStage::sleep(sc_core::sc_event& event) {
    if (!task_.fault()) {
        Processor* const own = std::exchange(running, nullptr);
        sleeping_on_ = &event;
        sc_core::wait(event);
        sleeping_on_ = nullptr;
        running = own;
    }
    if (task_.fault()) throw Interrupted{};
}

void IssueStage::sleep(Cycles cycles) {
    timer_.notify(task_.duration(cycles));
    sleep(timer_);
}

void IssueStage::interrupt() {
    if (sleeping_on_ != nullptr) sleeping_on_->notify();
}

void IssueStage::start_block(uint32_t block, Cycles delay) {
    flags_.start_block();
    sleep(delay);
    block_ = block;
    task_.progress.note(task_.now());
    task_.tell(BlockStarted{task_.now(), core_, block});
}

void IssueStage::end_block() {
    for (CommandQueue* queue : queues_) wait_until_idle(*queue);
    task_.tell(BlockEnded{task_.now(), core_, block_});
}

void IssueStage::report_progress(Cycles cycle) {
    if (std::exchange(progressed_, false)) task_.progress.note(cycle);
    if (cycle > last_poll_ + kLongestPause) task_.progress.note_work(cycle);
    runs_long_ = cycle > kLongLaunch;
}

// Cores that only poll share the limit, or else each of them would add to the time that it takes to stop a hang.
void IssueStage::watch_access(uint64_t address, AccessKind kind) {
    progressed_ |= task_.progress.visit(address);
    if (kind == AccessKind::Read) return;
    const Cycles now = own_time(), most = task_.settings.limits.block_cycles;
    if (kind != AccessKind::Poll) {
        // A wait may write its own flag again on each try.
        if (std::exchange(last_written_, address) != address) task_.progress.note_work(now);
    } else if (task_.progress.add_polling(std::exchange(last_poll_, now), now) > most && !progressed_) {
        if (task_.has_blocks_left()) {
            throw isa::Fault(isa::FaultKind::Deadlock,
                             fmt::format("block {} only polls, and some of the {} blocks cannot start until it or "
                                         "another ends; if they must meet, launch at most {}",
                                         block_, task_.launch.blocks, task_.resident_blocks()));
        }
        throw isa::Fault(isa::FaultKind::Runaway,
                         fmt::format("block {} is still polling, and the cores have spent {} cycles on nothing else; "
                                     "if it does end, raise limits.block_cycles",
                                     block_, most));
    }
}

void IssueStage::watch_command(const Command& command, bool polls) {
    Cycles cycles = 0;
    if (const auto* call = std::get_if<VectorCall>(&command.action)) cycles = call->share.cycles;
    if (const isa::Operation* operation = command.operation()) {
        bool only_waits = polls;
        operation->footprint.for_each_in(isa::Space::GM, [&](const isa::Region& region, bool written) {
            only_waits |= written && region.address == last_written_;
            watch_access(region.address, written ? AccessKind::Write : polls ? AccessKind::Poll : AccessKind::Read);
        });
        if (!only_waits) cycles = static_cast<Cycles>(std::ceil(ideal_cycles(operation->work, task_.settings)));
    }
    if (cycles == 0) return;
    work_ends_ = std::max(work_ends_, own_time()) + cycles;
    task_.progress.note_work(work_ends_);
}

void IssueStage::check_loop(uint64_t iterations) {
    report_progress(own_time());
    const uint64_t steps = task_.progress.steps(), most = task_.settings.limits.loop_iterations;
    if (std::exchange(steps_seen_, steps) != steps) iterations_since_ = 0;
    iterations_since_ += isa::kLongLoop;
    if (std::min(iterations, iterations_since_) <= most) return;
    throw isa::Fault(
        isa::FaultKind::Runaway,
        fmt::format("a loop has run past {} iterations with no progress; if it does end, raise limits.loop_iterations",
                    most));
}

void IssueStage::catch_up() {
    const Cycles cycles = lead();
    if (cycles == 0) return;
    const Cycles now = task_.now(), most = task_.settings.limits.block_cycles;
    report_progress(now + cycles);
    if (task_.progress.cycles_without(now + cycles) > most) {
        throw isa::Fault(isa::FaultKind::Runaway,
                         fmt::format("block {} is still running after {} cycles with no progress; if it does end, "
                                     "raise limits.block_cycles",
                                     block_, most));
    }
    counters_.busy_cycles += cycles;
    counters_.instructions += pending_operations_;
    pending_cycles_ = pending_operations_ = 0;
    task_.tell(ScalarWorks{now, core_, site_, cycles});
    sleep(cycles);
}

template <typename Condition>
void IssueStage::wait_on(CommandQueue& queue, bool for_room, Condition condition) {
    awaited_ = QueueWait{&queue, for_room};
    catch_up();
    while (!condition()) sleep(queue.progress());
    task_.tell(ScalarResumed{task_.now(), {core_, queue.pipe()}, site_, for_room});
}

void IssueStage::push(isa::Pipe pipe, Command command, bool polls) {
    if (runs_long_) watch_command(command, polls);
    CommandQueue& queue = queue_of(pipe);
    wait_on(queue, true, [&] { return !queue.full(); });
    ++pushes_;
    task_.tell(Issued{task_.now(), {core_, pipe}, command, polls});
    queue.push(std::move(command));
}

void IssueStage::set(isa::Pipe pipe, const Set& what) {
    if (pipe != isa::Pipe::S) return push(pipe, {site_, what});
    catch_up();
    const Command command{site_, what};
    const Cycles now = task_.now();
    SignalHandle signal = task_.signals.make({core_, pipe}, site_, now);
    task_.tell(Issued{now, {core_, pipe}, command, false});
    task_.tell(SetStarted{now, command, *signal});
    flags_.set(what, std::move(signal));
}

void IssueStage::wait_for(isa::Pipe pipe, const Wait& what) {
    if (const auto* ticket = std::get_if<BufferTicket>(&what)) flags_.locks().expect(*ticket);
    if (pipe != isa::Pipe::S) return push(pipe, {site_, what});
    awaited_ = what;
    catch_up();
    const Command command{site_, what};
    task_.tell(Issued{task_.now(), {core_, pipe}, command, false});
    std::optional<Signals> signals;
    while (!(signals = flags_.try_wait(what))) sleep(flags_.news_for(pipe));
    task_.tell(WaitPassed{task_.now(), {core_, pipe}, command, *signals});
}

void IssueStage::wait_until_idle(CommandQueue& queue) {
    wait_on(queue, false, [&] { return queue.idle(); });
}

void IssueStage::drain(isa::Pipe pipe) {
    for (CommandQueue* queue : queues_) {
        if (pipe == isa::Pipe::All || pipe == queue->pipe()) wait_until_idle(*queue);
    }
    task_.tell(Drained{{core_, pipe}, site_});
}

void IssueStage::wait_for_conflicts(const ScalarAccess& access) {
    const bool writes = access.kind == AccessKind::Write || access.kind == AccessKind::Atomic;
    for (CommandQueue* queue : queues_) {
        const auto clear = [&] { return !queue->conflicts_with(access.space, access.address, access.bytes, writes); };
        if (!clear()) wait_on(*queue, false, clear);
    }
}

std::optional<Blockage> IssueStage::blockage() const {
    // At the end of a block it only waits for the other pipes, which have their own tale to tell.
    if (site_ == nullptr) return std::nullopt;
    if (const auto* wait = std::get_if<Wait>(&awaited_)) return flags_.explain(isa::Pipe::S, site_, *wait);
    const auto [queue, for_room] = std::get<QueueWait>(awaited_);
    return Blockage{{core_, isa::Pipe::S},
                    site_,
                    for_room ? fmt::format("waits for room in the queue of {}", name_of(queue->pipe()))
                             : fmt::format("waits for {} to finish", name_of(queue->pipe())),
                    PipeId{core_, queue->pipe()}};
}

}  // namespace davsim::model
