// The vector core proper: its registers, its instruction cache, and its ports into UB. model/vector/ times what goes
// on inside one function.
#pragma once

#include <unordered_set>

#include "model/hardware/common/task.h"
#include "model/hardware/memory/data_worker.h"
#include "model/vector/recording/recorder.h"

namespace davsim::model {

// The two that execute throw isa::Fault, with `instruction` set.
class VectorExecution : public virtual sc_core::sc_interface {
public:
    // The cycle in which a call that is taken now ends.
    virtual Cycles end_of(const VectorCall& call, Cycles issued) = 0;
    virtual void execute(const VectorCall& call) = 0;
    // What has been recorded of a function so far, for scalar code inside it. V must be idle.
    virtual void execute_so_far(VectorRecorder& recorder, isa::Ctrl ctrl) = 0;
    virtual uint64_t read_ar() = 0;
};

class VectorUnit final : public sc_core::sc_module, public VectorExecution {
public:
    sc_core::sc_port<Ram> ub{"ub"};

    VectorUnit(const sc_core::sc_module_name& name, CoreId core, DataWorker& data)
        : sc_module(name), core_(core), data_(data) {}

    void start(Task& task);

    Cycles end_of(const VectorCall& call, Cycles issued) override;
    void execute(const VectorCall& call) override;
    void execute_so_far(VectorRecorder& recorder, isa::Ctrl ctrl) override;
    uint64_t read_ar() override;

private:
    VectorState state() { return {core_.cluster, ub.operator->(), &squeeze_}; }

    CoreId core_;
    DataWorker& data_;
    Task* task_ = nullptr;
    isa::SqueezeRegisters squeeze_;                 // the only registers that outlive a function
    std::unordered_set<const isa::Site*> fetched_;  // the functions in the instruction cache
    Cycles last_end_ = 0;

    // Settings
    Cycles overlap_cycles_ = 0;
    Cycles fetch_latency_ = 0;
    uint32_t ub_slots_ = 0;
};

}  // namespace davsim::model
