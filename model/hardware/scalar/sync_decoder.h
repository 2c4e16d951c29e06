// Decodes flags, locks and barriers, and refuses those that the core does not have.
#pragma once

#include <utility>
#include <vector>

#include "isa/operation/operands.h"
#include "model/hardware/scalar/issue_stage.h"

namespace davsim::model {

class SyncDecoder {
public:
    explicit SyncDecoder(IssueStage& issue) : issue_(issue) {}

    void start_block() { armed_.clear(); }
    // False if `op` is no synchronisation. Throws isa::Fault.
    bool issue(isa::ScalarOp op, const isa::Operands& operands);
    // Sets the flags that hset_flag left for the instruction just issued.
    void set_armed_flags(isa::Pipe pipe, const isa::Footprint& footprint);

private:
    isa::Pipe pipe_of(uint64_t number) const;
    Flag flag_of(const isa::FlagOperands& operands) const;
    Flag flag_of(const isa::MemoryFlagOperands& operands) const;
    uint32_t buffer_of(uint64_t id) const;
    Counter counter_of(bool intra_block, uint64_t id) const;

    void announce(isa::Pipe pipe, const std::variant<Set, Wait>& action) const;
    void set(isa::Pipe pipe, const Set& what);
    void wait_for(isa::Pipe pipe, const Wait& what);
    void set_cross_core(const isa::SetCrossCoreOperands& operands);
    void barrier(uint64_t pipe);

    IssueStage& issue_;
    std::vector<std::pair<Flag, const isa::Site*>> armed_;  // hset_flags whose instruction has yet to come
};

}  // namespace davsim::model
