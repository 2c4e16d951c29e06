// The load and store ports, and their competition for UB's slots and banks.
#pragma once

#include <cstdint>
#include <vector>

#include "model/base/chip/cycles.h"
#include "model/base/settings/vector_settings.h"
#include "model/vector/core/banks.h"
#include "model/vector/core/decoded.h"
#include "model/vector/core/ready_list.h"

namespace davsim::model {

class MemoryPorts {
public:
    // Appends to `clashes` if there is such a list.
    MemoryPorts(const DecodedCode& code, const VectorSettings& settings, std::vector<BankClash>* clashes);

    // Takes a load or store whose operands are ready.
    void add(uint32_t instruction, const InstructionTiming& timing);

    struct Issued {
        uint32_t instruction;
        uint32_t conflict_cycles;  // by which its own bank conflicts delay its completion
    };

    // Starts what can start in this cycle, and appends it to `issued`.
    void issue(Cycles now, std::vector<Issued>& issued);

    bool idle() const { return loads_.ready.empty() && stores_.ready.empty(); }

    void add_to(Snapshot& snapshot) const;

private:
    struct Access {
        uint32_t instruction;
        uint32_t slots;
        uint32_t interval;
        uint32_t port_cycles;  // the interval, or more with bank conflicts
        bool first_port_only;
        BankUse use;
    };

    struct Port {
        Cycles free_at = 0;
        Access access{};  // the last one that it took
    };

    struct Side {
        ReadyList<Access> ready;
        std::vector<Port> ports;
    };

    bool try_oldest(Side& side, Cycles now, std::vector<Issued>& issued);
    bool fits(const Access& access, const Side& side, Cycles now) const;
    void note_clash(const Access& access, Cycles now);

    const DecodedCode& code_;
    const VectorSettings& settings_;
    std::vector<BankClash>* clashes_;
    Side loads_;
    Side stores_;
};

}  // namespace davsim::model
