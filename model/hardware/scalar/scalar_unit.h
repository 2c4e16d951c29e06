// S: a thread that runs its team's blocks, one after another, as far ahead of the other pipes as they let it.
#pragma once

#include <memory>
#include <vector>

#include "model/hardware/common/team.h"
#include "model/hardware/memory/bus_interface.h"
#include "model/hardware/pipes/vector_unit.h"
#include "model/hardware/scalar/issue_stage.h"

namespace davsim::model {

// Its settings are ScalarSettings.
class ScalarUnit final : public sc_core::sc_module {
public:
    sc_core::sc_port<CommandQueue, 0> queues{"queues"};
    sc_core::sc_port<FlagAccess> flags{"flags"};
    sc_core::sc_port<MemoryAccess> memory{"memory"};
    sc_core::sc_port<VectorExecution, 1, sc_core::SC_ZERO_OR_MORE_BOUND> vector_unit{"vector_unit"};

    ScalarUnit(const sc_core::sc_module_name& name, CoreId core) : sc_module(name), counters_{core} {}

    // These two are for a process to call. The thread tells the task when it has come to rest.
    void start(Task& task, Team& team);
    void interrupt() { issue_->interrupt(); }

    std::optional<Blockage> blockage() const { return issue_->blockage(); }
    // With S as the only pipe.
    CoreResult counters() const;
    void release() { issue_.reset(); }

private:
    void run();
    void run_blocks(const void* stack_top);

    std::vector<CommandQueue*> queue_list_;
    std::unique_ptr<sc_core::sc_event> started_;
    Team* team_ = nullptr;
    std::unique_ptr<IssueStage> issue_;
    bool in_block_ = false;
    CoreResult counters_;
};

}  // namespace davsim::model
