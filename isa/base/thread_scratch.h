// Memory that a thread keeps from one use to the next.
#pragma once

#include <utility>

namespace davsim::isa {

// One for each type and thread. Launches that are still queued run after their thread's thread_local objects are gone,
// so unlike those it is made again then.
template <typename Scratch>
Scratch& thread_scratch() {
    thread_local Scratch* kept = nullptr;
    struct Owner {
        ~Owner() { delete std::exchange(kept, nullptr); }
    };
    thread_local const Owner owner;
    if (kept == nullptr) kept = new Scratch;
    return *kept;
}

}  // namespace davsim::isa
