// Finds scalar stores of two cores to one cache line. Each core writes its whole line back, over the other's bytes.
#pragma once

#include <deque>
#include <unordered_map>

#include "model/base/chip/global_memory.h"
#include "model/base/containers/list_map.h"
#include "model/observers/checks/findings.h"
#include "model/observers/checks/sync/ordering.h"

namespace davsim::model {

class SharedLines {
public:
    SharedLines(uint32_t cores, uint32_t line_bytes, const GlobalMemory& gm, Findings& findings)
        : cores_(cores), line_bytes_(line_bytes), gm_(gm), findings_(findings) {}

    // Within one line. `holds(core)` tells whether that core has yet to write its copy back.
    void store(const Actor& actor, uint64_t address, uint64_t bytes, const std::function<bool(uint32_t)>& holds);
    // Cores that all store the same bytes lose none, and whether they agree on the values is a matter for the check of
    // those bytes. That is not known before the end.
    void end_launch();

private:
    struct Store {
        Agent agent;
        Epoch epoch = 0;  // 0 for none
        const isa::Site* site = nullptr;
    };

    struct Line {
        Store last;
        bool is_shared = false;  // by several storers
    };

    // A block on one of its cores.
    using Storer = uint32_t;

    // A storer's last store to a byte.
    struct Stored {
        Storer storer = 0;
        Epoch epoch = 0;

        bool operator==(const Stored&) const = default;
    };

    struct Suspects {
        Store first, second;
        uint64_t address, bytes;
    };

    struct Meeting {
        uint64_t line;
        Storer first, second;

        bool operator==(const Meeting&) const = default;
    };
    struct MeetingHash {
        size_t operator()(const Meeting& meeting) const noexcept {
            return (meeting.line * 65'599 + meeting.first) * 257 + meeting.second;
        }
    };

    Storer storer_of(Agent agent) const { return agent.block * cores_ + agent.core_index(); }
    // Calls `visit(begin, end, epoch)` for the bytes that it has stored in the line, as offsets.
    template <typename Visit>
    void for_each_stored(uint64_t line, Agent agent, Visit visit);
    void share(uint64_t line, Storer first);
    void report(Severity severity, const Suspects& suspects);

    uint32_t cores_;
    uint64_t line_bytes_;
    const GlobalMemory& gm_;
    Findings& findings_;
    SparseArray<Line, 256> lines_;
    ListMap<Epoch> stored_alone_;  // by byte, until its line is shared
    ListMap<Stored> stored_;       // and from then on, in the order of their storers
    std::deque<Suspects> suspects_;
    std::vector<bool> unordered_;  // for each of those, each byte of its line
    std::unordered_map<Meeting, size_t, MeetingHash> places_;
};

}  // namespace davsim::model
