// A core's way to every memory: it decodes addresses, refuses those that do not exist, and passes the rest on.
#pragma once

#include "model/hardware/common/task.h"
#include "model/hardware/memory/cluster_memories.h"
#include "model/hardware/memory/data_worker.h"
#include "model/hardware/memory/memory_system.h"

namespace davsim::model {

class MemoryAccess : public virtual sc_core::sc_interface {
public:
    // Throws isa::Fault, starting with `access`, unless the bytes are all in the memory, or GM allows the access.
    virtual void check(isa::Memory memory, uint64_t address, uint64_t count, AccessPhrase access) = 0;
    // A byte that has been checked, with all that has taken effect so far.
    virtual std::byte* settled(isa::Memory memory, uint64_t address) = 0;
    // Makes an operation that has been checked take effect.
    virtual void apply(const std::shared_ptr<const isa::Operation>& operation) = 0;

    virtual Transfer transfer(const OperationCall& call) = 0;
    virtual Transfer transfer_lines(const LineRequests& requests) = 0;
    virtual double take_turns(const AtomicTurns& turns) = 0;
    virtual CopyTraffic& traffic(isa::Memory memory) = 0;
};

class BusInterface final : public sc_core::sc_module, public MemoryAccess, private isa::Memories {
public:
    sc_core::sc_port<RamSelect> on_chip{"on_chip"};
    sc_core::sc_port<GmTiming> gm{"gm"};

    BusInterface(const sc_core::sc_module_name& name, CoreId core, DataWorker& data)
        : sc_module(name), core_(core), data_(data) {}

    void start(Task& task) { task_ = &task; }

    void check(isa::Memory memory, uint64_t address, uint64_t count, AccessPhrase access) override;
    std::byte* settled(isa::Memory memory, uint64_t address) override;
    void apply(const std::shared_ptr<const isa::Operation>& operation) override;
    Transfer transfer(const OperationCall& call) override;
    Transfer transfer_lines(const LineRequests& requests) override;
    double take_turns(const AtomicTurns& turns) override { return gm->take_turns(turns); }
    CopyTraffic& traffic(isa::Memory memory) override { return ram(memory).traffic(); }

private:
    void end_of_elaboration() override { rams_ = on_chip.operator->(); }
    Ram& ram(isa::Memory memory) const;
    std::byte* at(isa::Memory memory, uint64_t address) const override;

    CoreId core_;
    DataWorker& data_;
    RamSelect* rams_ = nullptr;  // what the port leads to, for the DataWorker's threads
    Task* task_ = nullptr;
};

}  // namespace davsim::model
