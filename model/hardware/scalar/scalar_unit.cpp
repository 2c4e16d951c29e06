#include "model/hardware/scalar/scalar_unit.h"

#include "model/hardware/scalar/processor.h"

namespace davsim::model {

void ScalarUnit::start(Task& task, Team& team) {
    for (int index = std::ssize(queue_list_); index < queues.size(); ++index) queue_list_.push_back(queues[index]);
    team_ = &team;
    issue_ = std::make_unique<IssueStage>(counters_.id, task, *flags.operator->(), queue_list_);
    in_block_ = false;
    counters_ = {counters_.id};
    task.core_joins();
    if (started_) return started_->notify();

    // A stack is dear, and most programs use few cores.
    started_ = std::make_unique<sc_core::sc_event>();
    sc_core::sc_spawn_options options;
    options.set_stack_size(LocalMemory::kStackBytes);
    sc_core::sc_spawn([this] { run(); }, nullptr, &options);
}

void ScalarUnit::run() {
    for (;; wait(*started_)) {
        Task& task = issue_->task();
        try {
            run_blocks(__builtin_frame_address(0));
        } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the task has its fault already
        } catch (const VectorFault& fault) {
            task.stop(fault, {counters_.id, isa::Pipe::V}, fault.site);
        } catch (const std::exception& failure) {
            task.stop(failure, {counters_.id, isa::Pipe::S}, issue_->site());
        }
        IssueStage::running = nullptr;
        task.core_rests();
    }
}

void ScalarUnit::run_blocks(const void* stack_top) {
    Processor processor(*issue_, *memory.operator->(), vector_unit.size() > 0 ? vector_unit[0] : nullptr, stack_top);
    IssueStage::running = &processor;
    while (const std::optional<uint32_t> block = team_->block()) {
        if (counters_.blocks++ == 0) counters_.first_block = *block;
        in_block_ = true;
        issue_->start_block(*block, team_->cycles_to_start());
        processor.run_block(*block);
        issue_->end_block();
        counters_.cycles = issue_->task().now();
        in_block_ = false;
        if (!team_->finish_block()) issue_->sleep(team_->moved_on());
    }
}

CoreResult ScalarUnit::counters() const {
    CoreResult result = counters_;
    if (in_block_) result.cycles = issue_->task().now();
    result.pipes = {issue_->counters()};
    return result;
}

}  // namespace davsim::model
