// A request to see what a source line writes, and the answers to it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/base/chip/core_id.h"
#include "model/base/chip/cycles.h"

namespace davsim::model {

struct Watch {
    std::string file;  // the last components of a path, or all of an absolute one
    uint32_t line = 0;
    // Each of these that is not empty leaves out all others. Launches count from 1, and a core is its CoreId::index().
    std::set<uint32_t> launches, blocks, cores;
    bool on_every_core = false;  // and not only on the lowest that comes to the line
    // The occurrences to show. Each core counts its own from 1, through all launches.
    uint64_t first = 1, last = 1;
};

// A tensor or a register, as it was written.
struct WrittenArray {
    enum class Kind : uint8_t {
        Rows,       // in memory, `stride` bytes apart
        Scattered,  // the bytes that were written from `address` on, without the gaps
        Matrix,     // of an Mmad, row by row and not in fractals
        Vector,
        Predicate,  // a byte for each bit
    };

    Kind kind = Kind::Rows;
    std::string origin;                // the memory, or a register's instruction
    isa::Type type = isa::Type::None;  // if it is known
    uint64_t address = 0;              // in GM, from the start of the allocation
    uint64_t rows = 1, stride = 0;
    std::vector<std::byte> bytes = {};
};

// One occurrence of the line.
struct Sighting {
    std::string kernel;
    uint32_t launch = 0, block = 0, core = 0;
    uint64_t occurrence = 0;
    Cycles cycle = 0;          // in which its last write took effect
    bool is_complete = true;   // false if the launch failed before all of it had
    uint32_t temporaries = 0;  // tensors that it also wrote, and that are left out because it read them again
    std::vector<WrittenArray> arrays = {};
};

struct WatchTally {
    std::map<uint32_t, uint64_t> occurrences;  // by core
    bool ran_elsewhere = false;                // in a launch, a block or a core that was left out
    std::set<uint32_t> active_lines;           // those of the file that are known to have run
};

}  // namespace davsim::model
