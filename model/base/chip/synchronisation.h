// What pipes set and wait for: event flags, buffer locks, and the counters that other cores raise.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "davsim/encoding.h"

namespace davsim::model {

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
    bool non_blocking = false;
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

using Set = std::variant<Flag, BufferTicket, CrossCoreSet>;
using Wait = std::variant<Flag, BufferTicket, Counter>;

// Without its pipes.
std::string short_name_of(Flag flag);
std::string name_of(Flag flag);
std::string name_of(BufferTicket ticket);
std::string name_of(Counter counter);
std::string name_of(CrossCoreSet set);

}  // namespace davsim::model
