// The event flags and buffer locks by which one core's pipes wait for each other.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <systemc>
#include <vector>

#include "davsim/encoding.h"
#include "model/settings.h"

namespace davsim::model {

struct Flag {
    isa::Pipe from;
    isa::Pipe to;
    uint32_t id;

    auto operator<=>(const Flag&) const = default;
};

// A get_buf waits for every release of its id that came before it in the program.
struct BufferTicket {
    uint32_t id;
    uint64_t releases;
};

class Signals : public sc_core::sc_module {
public:
    Signals(const sc_core::sc_module_name& name, const Settings& settings);

    // These check operands as the scalar unit issues them, and throw isa::Fault.
    static isa::Pipe pipe(uint64_t number);
    Flag flag(uint64_t from, uint64_t to, uint64_t id) const;
    BufferTicket ticket_to_get(uint64_t id) const;
    BufferTicket ticket_to_release(uint64_t id);

    void set(const Flag& flag);
    // Takes the flag, if it is set.
    bool try_wait(const Flag& flag);

    void release(const BufferTicket& ticket);
    bool may_get(const BufferTicket& ticket) const;

    // Fires when something that `waiter` may be waiting for has come.
    const sc_core::sc_event& news_for(isa::Pipe waiter) const { return news_[static_cast<size_t>(waiter)]; }

    std::string explain_wait(const Flag& flag) const;
    std::string explain_wait(const BufferTicket& ticket) const;

    // A new block starts with nothing set or held.
    void clear();

private:
    // What a second set does to a flag that is still set is undefined on the chip. Here it is kept.
    struct FlagCounts {
        uint64_t sets = 0;
        uint64_t waits = 0;
    };

    struct Buffer {
        uint64_t issued = 0;
        std::set<uint64_t> pending;  // releases on different pipes may happen out of order
    };

    void check_buffer(uint64_t id) const;

    uint32_t flag_ids_;
    std::map<Flag, FlagCounts> flags_;
    std::vector<Buffer> buffers_;
    std::array<sc_core::sc_event, static_cast<size_t>(isa::Pipe::All)> news_;
};

}  // namespace davsim::model
