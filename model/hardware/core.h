// One core: a cube core (AIC) or a vector core (AIV), with its pipes and its flags.
#pragma once

#include <memory>
#include <vector>

#include "model/hardware/pipes/operation_pipe.h"
#include "model/hardware/scalar/scalar_unit.h"
#include "model/hardware/simt/simt_unit.h"

namespace davsim::model {

class Core final : public sc_core::sc_module {
public:
    // What a core's ports lead to outside it.
    struct Neighbours {
        ClusterMemories& memories;
        GmTiming& gm;
        CrossCoreRouting& network;
        DataWorker& data;
    };

    Core(const sc_core::sc_module_name& name, CoreId id, const Neighbours& neighbours);

    CoreId id() const { return id_; }

    // The core works for the task from here until release(), which must wait until it has come to rest.
    void start(Task& task, Team& team);
    void interrupt();
    void release();

    // Once nothing more can happen: where each pipe that has not finished is stuck.
    void add_blockages(std::vector<Blockage>& blockages) const;
    void tell_counts_left() const { flags_.tell_counts_left(); }
    CoreResult counters() const;

private:
    class SettledMemories final : public isa::Memories {
    public:
        explicit SettledMemories(MemoryAccess& bus) : bus_(bus) {}
        std::byte* at(isa::Memory memory, uint64_t address) const override { return bus_.settled(memory, address); }

    private:
        MemoryAccess& bus_;
    };

    std::unique_ptr<OperationPipe> make_pipe(isa::Pipe pipe);

    CoreId id_;
    BusInterface bus_;
    SettledMemories for_observers_{bus_};
    Flags flags_;
    std::unique_ptr<VectorUnit> vector_unit_;  // these two are null on a cube core
    std::unique_ptr<SimtUnit> simt_unit_;
    std::vector<std::unique_ptr<OperationPipe>> pipes_;
    ScalarUnit scalar_;
};

}  // namespace davsim::model
