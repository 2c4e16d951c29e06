// Finds scalar stores of two cores to one cache line. Each core writes its whole line back, over the other's bytes.
#pragma once

#include <map>
#include <tuple>

#include "model/base/chip/global_memory.h"
#include "model/observers/checks/findings.h"
#include "model/observers/checks/sync/ordering.h"

namespace davsim::model {

class SharedLines {
public:
    SharedLines(uint32_t line_bytes, const GlobalMemory& gm, Findings& findings)
        : line_bytes_(line_bytes), gm_(gm), findings_(findings) {}

    // Within one line. `holds(core)` tells whether that core has yet to write its copy back.
    void store(const Actor& actor, uint64_t address, uint64_t bytes, const std::function<bool(uint32_t)>& holds);
    // Cores that all store the same bytes lose none, and whether they agree on the values is a matter for the check of
    // those bytes. That is not known before the end.
    void end_launch();

private:
    struct Store {
        Agent agent;
        Epoch epoch;
        const isa::Site* site;
    };

    // A line's number, a block and a core.
    using Storer = std::tuple<uint64_t, uint32_t, uint32_t>;

    struct Suspects {
        Store first, second;
        uint64_t address, bytes;
        std::vector<bool> unordered;  // for each byte of the line
    };

    Storer storer_of(uint64_t address, Agent agent) const {
        return {address / line_bytes_, agent.block, agent.core_index()};
    }
    void report(Severity severity, const Suspects& suspects);

    uint64_t line_bytes_;
    const GlobalMemory& gm_;
    Findings& findings_;
    std::map<uint64_t, Store> last_stores_;        // by line
    std::map<Storer, std::vector<Epoch>> stored_;  // for each byte of the line
    std::vector<Suspects> suspects_;
    std::map<std::pair<Storer, Storer>, size_t> places_;
};

}  // namespace davsim::model
