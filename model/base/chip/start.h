// The state in which a launch finds the chip.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

namespace davsim::model {

enum class Start : uint8_t {
    Kept,   // L2 is as earlier launches left it
    First,  // as a process's first launch, for which the chip has yet to be woken
    Cold,   // L2 holds none of its data
    Warm,   // the same launch has just run
};

constexpr std::array<std::string_view, 4> kStartNames = {"kept", "first", "cold", "warm"};
constexpr std::string_view name_of(Start start) { return kStartNames.at(static_cast<size_t>(start)); }

// What the host does to the lines of some bytes in L2.
enum class CacheUpkeep : uint8_t { Fetch, WriteBack, Drop };

class L2Cache;

// All that is needed to time a launch again from the same state.
struct Outset {
    Start start = Start::Cold;
    std::shared_ptr<const L2Cache> l2 = nullptr;  // only if the launch asked for it
};

}  // namespace davsim::model
