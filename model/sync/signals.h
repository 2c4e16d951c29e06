// What one core's pipes can wait for: event flags, buffer locks, and the counters that other cores raise.
#pragma once

#include <array>
#include <boost/container/flat_map.hpp>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <systemc>
#include <variant>
#include <vector>

#include "davsim/encoding.h"
#include "davsim/site.h"
#include "model/core_id.h"
#include "model/deadlock.h"
#include "model/fifo.h"
#include "model/settings.h"
#include "model/sync/posting.h"

namespace davsim::model {

class CrossCore;

struct Flag {
    isa::Pipe from;
    isa::Pipe to;
    uint32_t id;
    isa::Space memory = isa::Space::Unknown;  // what an hset_flag guards; each memory has its own ids

    auto operator<=>(const Flag&) const = default;
};

// A get_buf waits for every release of its id that came before it in the program.
struct BufferTicket {
    uint32_t id;
    uint64_t releases;
};

// A cross-core flag at its receiver. Modes 0, 1 and 2 share their ids, and mode 4 has its own.
struct Counter {
    static constexpr uint32_t kIds = 16;

    bool intra_block;
    uint32_t id;  // in mode 4, a cube core adds kIds to mean the second vector core

    auto operator<=>(const Counter&) const = default;
};

enum class CrossCoreMode : uint8_t { AllOfAKind, VectorPair, CubeAndVectors, OnePeer = 4 };

struct CrossCoreSet {
    CrossCoreMode mode;
    uint32_t id;
};

std::string name_of(Flag flag);
std::string name_of(Counter counter);

using Post = std::variant<Flag, BufferTicket, CrossCoreSet>;
using Wait = std::variant<Flag, BufferTicket, Counter>;

class Signals : public sc_core::sc_module {
public:
    Signals(const sc_core::sc_module_name& name, CoreId core, const Settings& settings, CrossCore& network);

    // These check operands as the scalar unit issues them, and throw isa::Fault.
    isa::Pipe pipe(uint64_t number) const;
    Flag flag(uint64_t from, uint64_t to, uint64_t id) const;
    Flag memory_flag(uint64_t from, uint64_t to, uint64_t id, uint64_t memory) const;
    BufferTicket ticket_to_get(uint64_t id) const;
    BufferTicket ticket_to_release(isa::Pipe pipe, uint64_t id);
    // Every blocking get is announced as it is issued.
    void expect(const BufferTicket& ticket) { buffers_[ticket.id].awaited.insert(ticket.releases); }
    Counter counter(bool intra_block, uint64_t id) const;

    void post(const Post& post, std::shared_ptr<const Posting> posting);
    // Takes what is waited for, if it has come.
    std::optional<Postings> try_wait(const Wait& wait);
    Blockage explain(isa::Pipe waiter, const isa::Site* site, const Wait& wait) const;

    // One count from other cores. Throws isa::Fault if the counter is full.
    void raise(Counter counter, const Postings& sets);
    // One entry for each count that no wait has taken.
    std::vector<std::pair<Counter, Postings>> counts_left() const;

    // Fires when something that `waiter` may be waiting for has come.
    sc_core::sc_event& news_for(isa::Pipe waiter) { return news_[static_cast<size_t>(waiter)]; }

    // A new block starts with no flag set and no buffer held.
    void clear();

private:
    // What a second set does to a flag that is still set is undefined on the chip. Here it is kept.
    struct Counts {
        Fifo<Postings> pending;
        uint64_t waits = 0;

        std::optional<Postings> take();
        std::string describe() const;
    };

    struct Release {
        uint64_t number;
        std::shared_ptr<const Posting> posting;
    };

    struct Buffer {
        uint64_t issued = 0;
        std::map<uint64_t, isa::Pipe> pending;  // releases on different pipes may happen out of order
        std::vector<Release> released;          // those that a get may yet follow
        std::multiset<uint64_t> awaited;        // the tickets of the gets that have been issued and have not passed
    };

    void tell_all_pipes();

    CoreId core_;
    CrossCore& network_;
    uint32_t flag_ids_;
    uint32_t most_counts_;
    boost::container::flat_map<Flag, Counts> flags_;
    std::map<Counter, Counts> counters_;
    std::vector<Buffer> buffers_;
    std::array<sc_core::sc_event, kPipeNumbers> news_;
};

}  // namespace davsim::model
